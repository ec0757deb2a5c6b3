#include "monitor/session/watch_list.h"

#include "catalog/profiles/cache_id.h"

namespace herdlock::ops {

WatchList::WatchList(const QString& path, QString cacheId)
    : m_database(path, {"CREATE TABLE watched (server TEXT, key TEXT, PRIMARY KEY (server, key))",
                        Database::Work([](const auto& file) {
                            return migrateToCacheIds(file, "watched", "other.key = watched.key");
                        })}),
      m_cacheId(std::move(cacheId)) {}

Result<std::vector<std::string>> WatchList::keys() const {
    std::vector<std::string> keys;
    const auto select = [&](const Database::Transaction& transaction) {
        return transaction.run("SELECT key FROM watched WHERE server = ? ORDER BY key", {m_cacheId})
            .map([&](QSqlQuery query) {
                while (query.next()) {
                    keys.push_back(parseKey(query.value(0).toString()));
                }
            });
    };
    return m_database.read(select).map([&] { return std::move(keys); });
}

Result<std::set<std::uint32_t>> WatchList::databases() const {
    const Url own = Url::parse(m_cacheId.toStdString()).value_or(Url());
    std::set<std::uint32_t> numbers;
    const auto select = [&](const Database::Transaction& transaction) {
        return transaction.run("SELECT DISTINCT server FROM watched").map([&](QSqlQuery query) {
            while (query.next()) {
                const auto url = Url::parse(query.value(0).toString().toStdString());
                if (url && cacheIdOf(url->inDatabase(own.database)) == m_cacheId) {
                    numbers.insert(url->database);
                }
            }
        });
    };
    return m_database.read(select).map([&] { return std::move(numbers); });
}

Result<void> WatchList::add(const std::string& key) const {
    return m_database.write([&](const Database::Transaction& transaction) {
        return transaction.run("REPLACE INTO watched VALUES (?, ?)", {m_cacheId, displayText(key)})
            .and_then([&](const QSqlQuery&) {
                return transaction.run("SELECT count(*) FROM watched WHERE server = ?", {m_cacheId});
            })
            .and_then([](QSqlQuery count) -> Result<void> {
                if (count.next() && count.value(0).toULongLong() > mostKeys) {
                    return failure(ErrorCode::TooBig,
                                   QObject::tr("at most %1 keys of one cache can be watched.").arg(mostKeys));
                }
                return {};
            });
    });
}

Result<void> WatchList::remove(const std::string& key) const {
    return m_database.write([&](const Database::Transaction& transaction) {
        return transaction
            .run("DELETE FROM watched WHERE server = ? AND key = ?", {m_cacheId, displayText(key)})
            .map([](const QSqlQuery&) {});
    });
}

} // namespace herdlock::ops
