#include "monitor/locks/first_seen_store.h"

#include "catalog/profiles/cache_id.h"

namespace herdlock::ops {
namespace {

QVariant stored(std::optional<Millis> duration) {
    return duration ? QVariant(qint64{duration->count()}) : QVariant();
}

QVariant stored(std::optional<WallTime> time) {
    return time ? stored(time->time_since_epoch()) : QVariant();
}

FirstSeen firstSeenIn(const QSqlQuery& row) {
    const auto duration = [&](const char* column) {
        return row.isNull(column) ? std::nullopt : std::optional(Millis(row.value(column).toLongLong()));
    };
    const auto time = [&](const char* column) {
        const auto since = duration(column);
        return since ? std::optional(WallTime(*since)) : std::nullopt;
    };
    return {.digest = row.value("digest").toString(),
            .stamp = row.isNull("stamp") ? std::nullopt : std::optional(row.value("stamp").toString()),
            .firstSeen = time("first_seen_ms").value_or(WallTime()),
            .unchangedSince = time("unchanged_since_ms"),
            .expiry = time("expiry_ms"),
            .renewalInterval = duration("renewal_interval_ms"),
            .hasGaps = row.value("has_gaps").toBool(),
            .changedHands = row.value("changed_hands").toBool(),
            .isValueReused = row.value("value_reused").toBool(),
            .valueRefreshed = row.value("value_refreshed").toBool()};
}

constexpr const char* versionTwo =
    "CREATE TABLE sightings (server TEXT, lock TEXT, instance TEXT, first_seen_ms INTEGER, "
    "value_refreshed INTEGER, expiry_ms INTEGER, PRIMARY KEY (server, lock))";

Result<void> migrateToVersionThree(const Database::Transaction& transaction) {
    // An instance was a stamp, which has a dash, or else the digest of a token.
    return transaction
        .runAll("ALTER TABLE sightings RENAME COLUMN instance TO stamp;"
                "ALTER TABLE sightings ADD COLUMN digest TEXT;"
                "ALTER TABLE sightings ADD COLUMN unchanged_since_ms INTEGER;"
                "ALTER TABLE sightings ADD COLUMN renewal_interval_ms INTEGER;"
                "ALTER TABLE sightings ADD COLUMN has_gaps INTEGER;"
                "ALTER TABLE sightings ADD COLUMN changed_hands INTEGER;"
                "ALTER TABLE sightings ADD COLUMN value_reused INTEGER;"
                "UPDATE sightings SET unchanged_since_ms = first_seen_ms;"
                "UPDATE sightings SET digest = stamp, stamp = NULL WHERE stamp NOT LIKE '%-%'")
        .and_then([&] {
            return migrateToCacheIds(
                transaction, "sightings",
                "other.lock = sightings.lock AND other.first_seen_ms >= sightings.first_seen_ms");
        });
}

} // namespace

FirstSeenStore::FirstSeenStore(const QString& path, QString cacheId)
    : m_database(path, {versionTwo, Database::Work(migrateToVersionThree)}, 2), m_cacheId(std::move(cacheId)) {}

const std::map<std::string, FirstSeen>& FirstSeenStore::all() {
    if (!std::exchange(m_loaded, true)) {
        const auto collect = [this](QSqlQuery query) {
            while (query.next()) {
                m_known[parseKey(query.value("lock").toString())] = firstSeenIn(query);
            }
        };
        // If it fails, so will save(), and say why.
        std::ignore = m_database.read([&](const Database::Transaction& transaction) {
            return transaction.run("SELECT * FROM sightings WHERE server = ?", {m_cacheId}).map(collect);
        });
    }
    return m_known;
}

void FirstSeenStore::note(const std::string& lock, const std::optional<FirstSeen>& firstSeenRecord) {
    const auto known = all().find(lock);
    if (firstSeenRecord == (known == m_known.end() ? std::nullopt : std::optional(known->second))) {
        return;
    }
    m_unsaved[lock] = firstSeenRecord;
    if (firstSeenRecord) {
        m_known[lock] = *firstSeenRecord;
    } else {
        m_known.erase(known);
    }
}

void FirstSeenStore::forgetIf(const std::function<bool(const std::string& lock)>& hasGone) {
    for (const auto& [lock, firstSeenRecord] : std::map(all())) {
        if (hasGone(lock)) {
            note(lock, std::nullopt);
        }
    }
}

Result<void> FirstSeenStore::save() {
    if (m_unsaved.empty()) {
        return {};
    }
    auto written = m_database.write([&](const Database::Transaction& transaction) -> Result<void> {
        for (const auto& [lock, firstSeenRecord] : m_unsaved) {
            const auto saved =
                firstSeenRecord
                    ? transaction.run("REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                      {m_cacheId, displayText(lock),
                                       firstSeenRecord->stamp ? *firstSeenRecord->stamp : QVariant(),
                                       stored(firstSeenRecord->firstSeen), firstSeenRecord->valueRefreshed,
                                       stored(firstSeenRecord->expiry), firstSeenRecord->digest,
                                       stored(firstSeenRecord->unchangedSince),
                                       stored(firstSeenRecord->renewalInterval), firstSeenRecord->hasGaps,
                                       firstSeenRecord->changedHands, firstSeenRecord->isValueReused})
                    : transaction.run("DELETE FROM sightings WHERE server = ? AND lock = ?",
                                      {m_cacheId, displayText(lock)});
            if (!saved) {
                return failure(saved);
            }
        }
        return {};
    });
    // The locks that are still held are tried again. Those that have gone would pile up.
    std::erase_if(m_unsaved, [&](const auto& change) { return written || !change.second; });
    return written;
}

} // namespace herdlock::ops
