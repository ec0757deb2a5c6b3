#include "ops/files/database.h"

#include "ops/files/permissions.h"

#include <QFile>
#include <QScopeGuard>
#include <QSqlError>
#include <QUuid>

namespace herdlock::ops {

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

bool Database::exists() const {
    return QFile::exists(m_path);
}

Result<void> Database::read(const Work& work) const {
    return exists() ? transact(Access::Read, work) : Result<void>();
}

Result<void> Database::write(const Work& work) const {
    // SQLite gives its journal the permissions of the file.
    createPrivateFile(m_path);
    return transact(Access::Write, work);
}

Result<void> Database::transact(Access access, const Work& work) const {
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
        .and_then([&](const QSqlQuery&) { return runVersioned(transaction, access, work); })
        .and_then([&] { return transaction.run("COMMIT").map([](const QSqlQuery&) {}); })
        .map_error(
            [&](const Error& error) { return Error{error.code, m_path.toStdString() + ": " + error.message}; });
}

Result<void> Database::runVersioned(const Transaction& transaction, Access access, const Work& work) const {
    const auto version = transaction.run("PRAGMA user_version").map([](QSqlQuery query) {
        return query.next() ? query.value(0).toInt() : 0;
    });
    if (!version) {
        return failure(version);
    }
    if (*version > m_steps.size()) {
        return failure(ErrorCode::LocalFault,
                       QObject::tr("it was written by a newer Herdlock (format %1)").arg(*version));
    }
    if (access == Access::Read) {
        return *version == 0 ? Result<void>() : work(transaction);
    }
    Result<void> ready;
    for (qsizetype step = std::max(*version, 0); step < m_steps.size(); ++step) {
        const QString statements = m_steps[step] + ";PRAGMA user_version = " + QString::number(step + 1);
        for (const QString& statement : statements.split(';')) {
            ready = ready.and_then([&] { return transaction.run(statement); }).map([](const QSqlQuery&) {});
        }
    }
    return ready.and_then([&] { return work(transaction); });
}

} // namespace herdlock::ops
