#include "actions/audit/audit_log.h"

#include "actions/audit/outcome.h"
#include "catalog/profiles/cache_id.h"

#include <QCoreApplication>
#include <QSysInfo>

#include <pwd.h>
#include <unistd.h>

#include <array>

namespace herdlock::ops {
namespace {

AuditEntry auditEntryIn(const QSqlQuery& row, const Masks& masks) {
    const auto text = [&](const char* column) { return row.value(column).toString(); };
    const auto masked = [&](const char* column) { return masks.in(text(column)); };
    return {row.value("id").toLongLong(),
            QDateTime::fromString(text("time"), Qt::ISODateWithMs),
            text("who"),
            text("program"),
            text("profile"),
            text("server"),
            text("action"),
            masked("target"),
            masked("detail"),
            masked("reason"),
            text("outcome"),
            masked("message")};
}

} // namespace

QString operatorName() {
    passwd account{};
    passwd* found = nullptr;
    std::array<char, 16384> buffer{};
    getpwuid_r(getuid(), &account, buffer.data(), buffer.size(), &found);
    return (found != nullptr ? QString(found->pw_name) : QString::number(getuid())) + "@" +
           QSysInfo::machineHostName();
}

bool AuditEntry::wasOn(const Url& cache) const {
    const auto then = Url::parse(server.toStdString());
    if (!then) {
        return server.toStdString() == cache.text();
    }
    // In a pool, the order of the hosts and the distribution decide which node a key is put back on.
    const bool placesAlike = cache.kind == ServerKind::Redis || cache.endpoints.size() == 1 ||
                             (then->endpoints == cache.endpoints && then->distribution == cache.distribution);
    return cacheIdOf(*then) == cacheIdOf(cache) && placesAlike;
}

std::optional<std::uint32_t> AuditEntry::databaseUnder(const Url& cache) const {
    const auto then = Url::parse(server.toStdString());
    const Url narrowed = then && cache.coversEveryDatabase() ? cache.inDatabase(then->database) : cache;
    return wasOn(narrowed) ? std::optional(narrowed.database) : std::nullopt;
}

QStringList AuditEntry::columns() {
    return {"id",     "time",   "who",    "program", "profile", "server",
            "action", "target", "detail", "reason",  "outcome", "message"};
}

QJsonArray AuditEntry::cells() const {
    return {id,      when.toString(Qt::ISODateWithMs),
            who,     program,
            profile, server,
            action,  target,
            detail,  reason,
            outcome, message};
}

bool AuditFilter::admits(const AuditEntry& entry) const {
    const auto outcome = Outcome::named(entry.outcome);
    const auto mentionsText = [&] {
        const QStringList fields{entry.localTime(), entry.who,    entry.place(), entry.action, entry.target,
                                 entry.detail,      entry.reason, entry.outcome, entry.message};
        return fields.join('\n').contains(masks.in(text), Qt::CaseInsensitive);
    };
    return (server.isEmpty() || entry.server == server) && (since.isNull() || entry.when >= since) &&
           (!problemsOnly || !outcome || !outcome->succeeded()) && (text.isEmpty() || mentionsText());
}

AuditLog::AuditLog(const QString& path)
    : m_database(path,
                 {"CREATE TABLE audit (id INTEGER PRIMARY KEY, time TEXT NOT NULL, who TEXT, program TEXT, "
                  "profile TEXT, server TEXT, action TEXT, target TEXT, detail TEXT, reason TEXT, "
                  "outcome TEXT NOT NULL, message TEXT)"}) {}

Result<qint64> AuditLog::begin(const AuditEntry& intent) const {
    qint64 id = 0;
    const auto insert = [&](const Database::Transaction& transaction) {
        return transaction
            .run(
                "INSERT INTO audit (time, who, program, profile, server, action, target, detail, reason, outcome) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'started')",
                {intent.when.toUTC().toString(Qt::ISODateWithMs), operatorName(),
                 QCoreApplication::applicationName(), intent.profile, intent.server, intent.action,
                 intent.target, intent.detail, intent.reason})
            .map([&](const QSqlQuery& query) { id = query.lastInsertId().toLongLong(); });
    };
    return m_database.write(insert).map([&] { return id; });
}

Result<void> AuditLog::finish(qint64 id, const QString& outcome, const QString& message) const {
    return m_database.write([&](const Database::Transaction& transaction) {
        return transaction.run("UPDATE audit SET outcome = ?, message = ? WHERE id = ?", {outcome, message, id})
            .map([](const QSqlQuery&) {});
    });
}

Result<std::vector<AuditEntry>> AuditLog::latest(std::optional<qint64> limit, const AuditFilter& filter) const {
    std::vector<AuditEntry> entries;
    const auto collect = [&](QSqlQuery query) {
        while (std::ssize(entries) != limit && query.next()) {
            if (AuditEntry entry = auditEntryIn(query, filter.masks); filter.admits(entry)) {
                entries.push_back(std::move(entry));
            }
        }
    };
    const auto select = [&](const Database::Transaction& transaction) {
        return transaction.run("SELECT * FROM audit ORDER BY id DESC").map(collect);
    };
    return m_database.read(select).map([&] { return std::move(entries); });
}

Result<std::vector<AuditEntry>> AuditLog::during(const TimeSpan& span, const Masks& masks) const {
    std::vector<AuditEntry> entries;
    const auto select = [&](const Database::Transaction& transaction) {
        transaction.each("SELECT * FROM audit WHERE time BETWEEN ? AND ? ORDER BY id",
                         {isoText(span.from), isoText(span.until)},
                         [&](const QSqlQuery& row) { entries.push_back(auditEntryIn(row, masks)); });
        return Result<void>();
    };
    return m_database.read(select).map([&] { return std::move(entries); });
}

Result<QStringList> AuditLog::servers() const {
    QStringList servers;
    const auto select = [&](const Database::Transaction& transaction) {
        transaction.each("SELECT DISTINCT server FROM audit", {},
                         [&](const QSqlQuery& row) { servers += row.value(0).toString(); });
        return Result<void>();
    };
    return m_database.read(select).map([&] { return servers; });
}

Result<std::optional<AuditEntry>> AuditLog::find(qint64 id) const {
    std::optional<AuditEntry> found;
    const auto select = [&](const Database::Transaction& transaction) {
        return transaction.run("SELECT * FROM audit WHERE id = ?", {id}).map([&](QSqlQuery query) {
            found = query.next() ? std::optional(auditEntryIn(query, {})) : std::nullopt;
        });
    };
    return m_database.read(select).map([&] { return found; });
}

} // namespace herdlock::ops
