#include "base/files/database.h"

#include "base/files/permissions.h"

#include <QFile>
#include <QScopeGuard>
#include <QSqlError>
#include <QUuid>

namespace herdlock::ops {
namespace {

class StatementFailed : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace

Result<QSqlQuery> Database::Transaction::run(const QString& statement, const QVariantList& values) const {
    QSqlQuery query(m_connection);
    query.setForwardOnly(true);
    const bool prepared = query.prepare(statement);
    for (const QVariant& value : values) {
        query.addBindValue(value);
    }
    if (!prepared || !query.exec()) {
        return failure(ErrorCode::LocalFault, query.lastError().databaseText());
    }
    return query;
}

void Database::Transaction::each(const QString& statement, const QVariantList& values,
                                 const std::function<void(const QSqlQuery&)>& take) const {
    auto query = run(statement, values);
    if (!query) {
        throw StatementFailed(query.error().message);
    }
    while (take && query->next()) {
        take(*query);
    }
    if (query->lastError().isValid()) {
        throw StatementFailed(query->lastError().databaseText().toStdString());
    }
}

QVariant Database::Transaction::value(const QString& statement) const {
    QVariant found;
    each(statement, {}, [&](const QSqlQuery& row) { found = row.value(0); });
    return found;
}

Result<void> Database::Transaction::runAll(const QString& statements) const {
    for (const QString& statement : statements.split(';')) {
        if (const auto done = run(statement); !done) {
            return failure(done);
        }
    }
    return {};
}

bool Database::exists() const {
    return QFile::exists(m_path);
}

Result<void> Database::read(const Work& work) const {
    bool isOutdated = false;
    const auto readIfCurrent = [&](const Transaction& transaction, int version) {
        isOutdated = version != 0 && version != latestVersion();
        return version == latestVersion() ? work(transaction) : Result<void>();
    };
    const auto done = exists() ? transact(Access::Read, readIfCurrent) : Result<void>();
    return isOutdated ? write(work) : done;
}

Result<void> Database::write(const Work& work) const {
    // SQLite gives its journal the permissions of the file.
    createPrivateFile(m_path);
    return transact(Access::Write, [&](const Transaction& transaction, int version) {
        Result<void> ready;
        for (int next = std::max(version + 1, m_firstVersion); ready && next <= latestVersion(); ++next) {
            ready = m_steps.at(static_cast<std::size_t>(next - m_firstVersion)).work(transaction).and_then([&] {
                return transaction.runAll("PRAGMA user_version = " + QString::number(next));
            });
        }
        return ready.and_then([&] { return work(transaction); });
    });
}

Result<void> Database::transact(Access access, const VersionedWork& work) const {
    const QString name = QUuid::createUuid().toString();
    const auto unregister = qScopeGuard([&] { QSqlDatabase::removeDatabase(name); });
    QSqlDatabase connection = QSqlDatabase::addDatabase("QSQLITE", name);
    connection.setDatabaseName(m_path);
    connection.setConnectOptions("QSQLITE_BUSY_TIMEOUT=5000");
    const Transaction transaction(connection);

    const auto opened =
        connection.open() ? Result<void>() : failure(ErrorCode::LocalFault, connection.lastError().text());
    return opened
        // IMMEDIATE, so that two writers queue up instead of deadlocking.
        .and_then([&] { return transaction.run(access == Access::Write ? "BEGIN IMMEDIATE" : "BEGIN"); })
        .and_then([&](const QSqlQuery&) { return versionOf(transaction); })
        .and_then([&](int version) -> Result<void> {
            try {
                return work(transaction, version);
            } catch (const StatementFailed& error) {
                return failure(ErrorCode::LocalFault, std::string(error.what()));
            }
        })
        .and_then([&] { return transaction.run("COMMIT").map([](const QSqlQuery&) {}); })
        .map_error(
            [&](const Error& error) { return Error{error.code, m_path.toStdString() + ": " + error.message}; });
}

Result<int> Database::versionOf(const Transaction& transaction) const {
    return transaction.run("PRAGMA user_version").and_then([this](QSqlQuery query) -> Result<int> {
        const int version = query.next() ? query.value(0).toInt() : 0;
        if (version > latestVersion()) {
            return failure(ErrorCode::LocalFault,
                           QObject::tr("it was written by a newer Herdlock (format %1)").arg(version));
        }
        if (version != 0 && version < m_firstVersion) {
            return failure(ErrorCode::LocalFault,
                           QObject::tr("no release of Herdlock has written its format, %1").arg(version));
        }
        return version;
    });
}

} // namespace herdlock::ops
