#include "ops/locks/sightings.h"

#include <QSqlRecord>

namespace herdlock::ops {
namespace {

QVariant storedTime(std::optional<WallTime> time) {
    return time ? QVariant(qint64{time->time_since_epoch().count()}) : QVariant();
}

} // namespace

Sightings::Sightings(const QString& path, QString server)
    : m_database(path, {"CREATE TABLE sightings (server TEXT, lock TEXT, instance TEXT, first_seen_ms INTEGER, "
                        "value_refreshed INTEGER, PRIMARY KEY (server, lock))",
                        "ALTER TABLE sightings ADD COLUMN expiry_ms INTEGER"}),
      m_server(std::move(server)) {}

const std::map<std::string, Sighting>& Sightings::all() {
    if (!std::exchange(m_loaded, true)) {
        const auto collect = [this](QSqlQuery query) {
            while (query.next()) {
                // A file of version 1 has no expiry until it is next written.
                const QSqlRecord row = query.record();
                const auto timeIn = [&](const char* column) {
                    return WallTime(Millis(row.value(column).toLongLong()));
                };
                m_known[typed(row.value("lock").toString())] = {
                    row.value("instance").toString(), timeIn("first_seen_ms"),
                    row.value("value_refreshed").toBool(),
                    row.isNull("expiry_ms") ? std::nullopt : std::optional(timeIn("expiry_ms"))};
            }
        };
        // A file that cannot be read cannot be saved either, and save() says so.
        std::ignore = m_database.read([&](const Database::Transaction& transaction) {
            return transaction.run("SELECT * FROM sightings WHERE server = ?", {m_server}).map(collect);
        });
    }
    return m_known;
}

void Sightings::note(const std::string& lock, const std::optional<Sighting>& sighting) {
    const auto known = all().find(lock);
    if (sighting == (known == m_known.end() ? std::nullopt : std::optional(known->second))) {
        return;
    }
    m_unsaved[lock] = sighting;
    if (sighting) {
        m_known[lock] = *sighting;
    } else {
        m_known.erase(known);
    }
}

void Sightings::forgetIf(const std::function<bool(const std::string& lock)>& hasGone) {
    for (const auto& [lock, sighting] : std::map(all())) {
        if (hasGone(lock)) {
            note(lock, std::nullopt);
        }
    }
}

Result<void> Sightings::save() {
    const auto changes = std::exchange(m_unsaved, {});
    if (changes.empty()) {
        return {};
    }
    return m_database.write([&](const Database::Transaction& transaction) -> Result<void> {
        for (const auto& [lock, sighting] : changes) {
            const auto saved = sighting
                                   ? transaction.run("REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?)",
                                                     {m_server, shown(lock), sighting->instance,
                                                      qint64{sighting->firstSeen.time_since_epoch().count()},
                                                      sighting->valueRefreshed, storedTime(sighting->expiry)})
                                   : transaction.run("DELETE FROM sightings WHERE server = ? AND lock = ?",
                                                     {m_server, shown(lock)});
            if (!saved) {
                return failure(saved);
            }
        }
        return {};
    });
}

} // namespace herdlock::ops
