#include "ops/locks/sightings.h"

namespace herdlock::ops {

Sightings::Sightings(const QString& path, QString server)
    : m_database(path, "CREATE TABLE sightings (server TEXT, lock TEXT, instance TEXT, first_seen_ms INTEGER, "
                       "value_refreshed INTEGER, PRIMARY KEY (server, lock))"),
      m_server(std::move(server)) {}

const std::map<std::string, Sighting>& Sightings::all() {
    if (!std::exchange(m_loaded, true)) {
        const auto collect = [this](QSqlQuery query) {
            while (query.next()) {
                m_known[typed(query.value(0).toString())] = {query.value(1).toString(),
                                                             WallTime(Millis(query.value(2).toLongLong())),
                                                             query.value(3).toBool()};
            }
        };
        // A file that cannot be read cannot be saved either, and save() says so.
        std::ignore = m_database.read([&](const Database::Transaction& transaction) {
            return transaction
                .run("SELECT lock, instance, first_seen_ms, value_refreshed FROM sightings WHERE server = ?",
                     {m_server})
                .map(collect);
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
                                   ? transaction.run("REPLACE INTO sightings VALUES (?, ?, ?, ?, ?)",
                                                     {m_server, shown(lock), sighting->instance,
                                                      qint64{sighting->firstSeen.time_since_epoch().count()},
                                                      sighting->valueRefreshed})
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
