#include "actions/audit/released_keys.h"

#include "base/text/time_span.h"

namespace herdlock::ops {
namespace {

ReleasedKey releasedKeyIn(const QSqlQuery& row) {
    const auto text = [&](const char* column) { return parseKey(row.value(column).toString()); };
    const auto time = [&](const char* column) { return WallTime(Millis(row.value(column).toLongLong())); };
    ReleasedKey key{.auditId = row.value("audit_id").toLongLong(),
                    .released = time("released_ms"),
                    .name = text("name"),
                    .type = keyTypeNamed(text("type")),
                    .value = {text("value"), row.value("flags").toUInt()},
                    .expiry = row.isNull("expiry_ms") ? std::nullopt : std::optional(time("expiry_ms"))};
    if (key.type != KeyType::String) {
        std::ranges::transform(row.value("members").toString().split('\n'), std::back_inserter(key.members),
                               parseKey);
    }
    return key;
}

} // namespace

// Bytes are escaped as keys are, so a line break can stand between members.
ReleasedKeys::ReleasedKeys(const QString& path)
    : m_database(path, {"CREATE TABLE released (audit_id INTEGER PRIMARY KEY, released_ms INTEGER NOT NULL, "
                        "name TEXT, type TEXT, value TEXT, flags INTEGER, members TEXT, expiry_ms INTEGER);"
                        "CREATE INDEX by_time ON released (released_ms)"}) {}

Result<void> ReleasedKeys::keep(const ReleasedKey& key) const {
    QStringList members;
    std::ranges::transform(key.members, std::back_inserter(members),
                           [](const std::string& each) { return displayText(each); });
    return prune(key.released).and_then([&] {
        return m_database.write([&](const Database::Transaction& transaction) {
            return transaction
                .run("REPLACE INTO released VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                     {key.auditId, millisOf(key.released), displayText(key.name), displayText(nameOf(key.type)),
                      displayText(key.value.bytes), key.value.flags, members.join('\n'),
                      key.expiry ? millisOf(*key.expiry) : QVariant()})
                .map([](const QSqlQuery&) {});
        });
    });
}

Result<void> ReleasedKeys::prune(WallTime now) const {
    const QVariantList limit{millisOf(now - keptFor)};
    bool hasOld = false;
    const auto select = [&](const Database::Transaction& transaction) {
        return transaction.run("SELECT 1 FROM released WHERE released_ms < ?", limit).map([&](QSqlQuery query) {
            hasOld = query.next();
        });
    };
    const auto remove = [&](const Database::Transaction& transaction) {
        return transaction.run("DELETE FROM released WHERE released_ms < ?", limit).map([](const QSqlQuery&) {
        });
    };
    return m_database.read(select).and_then([&] { return hasOld ? m_database.write(remove) : Result<void>(); });
}

Result<void> ReleasedKeys::forget(qint64 auditId) const {
    return m_database.write([&](const Database::Transaction& transaction) {
        return transaction.run("DELETE FROM released WHERE audit_id = ?", {auditId}).map([](const QSqlQuery&) {
        });
    });
}

Result<std::optional<ReleasedKey>> ReleasedKeys::find(qint64 auditId, WallTime now) const {
    std::optional<ReleasedKey> found;
    const auto select = [&](const Database::Transaction& transaction) {
        return transaction
            .run("SELECT * FROM released WHERE audit_id = ? AND released_ms >= ?",
                 {auditId, millisOf(now - keptFor)})
            .map([&](QSqlQuery query) {
                found = query.next() ? std::optional(releasedKeyIn(query)) : std::nullopt;
            });
    };
    return m_database.read(select).map([&] { return found; });
}

Result<std::set<qint64>> ReleasedKeys::auditIds(WallTime now) const {
    std::set<qint64> ids;
    const auto select = [&](const Database::Transaction& transaction) {
        return transaction
            .run(
                "SELECT audit_id FROM released WHERE released_ms >= ? AND (expiry_ms IS NULL OR expiry_ms > ?)",
                {millisOf(now - keptFor), millisOf(now)})
            .map([&](QSqlQuery query) {
                while (query.next()) {
                    ids.insert(query.value(0).toLongLong());
                }
            });
    };
    return m_database.read(select).map([&] { return ids; });
}

} // namespace herdlock::ops
