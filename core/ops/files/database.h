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

    /// Each of `steps` makes the next version, from nothing on, in statements that semicolons separate. A file
    /// is brought up to date when it is written.
    Database(QString path, QStringList steps) : m_path(std::move(path)), m_steps(std::move(steps)) {}

    [[nodiscard]] bool exists() const;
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
    QStringList m_steps;
};

} // namespace herdlock::ops
