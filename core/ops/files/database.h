#pragma once

#include "ops/display.h"

#include <QSqlDatabase>
#include <QSqlQuery>
#include <QVariant>

#include <functional>

namespace herdlock::ops {

/// A versioned SQLite file. It is opened for each piece of work, because a connection belongs to the
/// thread that made it. A file from a newer release is refused and left as it is.
class Database {
public:
    class Transaction {
    public:
        explicit Transaction(const QSqlDatabase& connection) : m_connection(connection) {}
        Result<QSqlQuery> run(const QString& statement, const QVariantList& values = {}) const;

    private:
        const QSqlDatabase& m_connection;
    };
    using Work = std::function<Result<void>(const Transaction&)>;

    /// `schema` creates version 1.
    Database(QString path, QString schema) : m_path(std::move(path)), m_schema(std::move(schema)) {}

    /// Does nothing if there is no file yet.
    [[nodiscard]] Result<void> read(const Work& work) const;
    /// All or nothing, and on disk when it returns.
    [[nodiscard]] Result<void> write(const Work& work) const;

private:
    enum class Access { Read, Write };
    [[nodiscard]] Result<void> transact(Access access, const Work& work) const;
    [[nodiscard]] Result<void> runVersioned(const Transaction& transaction, Access access,
                                            const Work& work) const;

    QString m_path;
    QString m_schema;
};

} // namespace herdlock::ops
