#pragma once

#include "base/text/placeholders.h"

#include <QSqlDatabase>

#include <functional>

namespace herdlock::ops {

/// A read-only connection to SQLite or PostgreSQL. It belongs to the thread that made it.
class SqlConnection {
public:
    /// `database` is `sqlite:PATH` or a `postgresql://` URL, with placeholders for its secrets.
    static Result<void> check(std::string_view database);
    static Result<std::unique_ptr<SqlConnection>> open(std::string_view database, const Placeholders& secrets,
                                                       Millis timeout);

    explicit SqlConnection(const QString& driver);
    Q_DISABLE_COPY_MOVE(SqlConnection)
    ~SqlConnection();

    [[nodiscard]] const QSqlDatabase& database() const { return m_database; }
    [[nodiscard]] bool isSqlite() const { return m_database.driverName() == "QSQLITE"; }
    /// Begins a transaction in which the database refuses to write. Closing the connection ends it too.
    Result<void> begin(Millis timeout);
    /// False if the connection is of no more use.
    bool rollBack();
    /// A function with which another thread can end the query that is running, which Qt has no way to do.
    /// Call it until the query returns. The connection is of no use afterwards.
    [[nodiscard]] std::function<void()> interrupter() const;

private:
    QSqlDatabase m_database;
};

/// The cause on the first line. The database's words, which can quote data, come after it.
tl::unexpected<Error> sqlFailure(const QString& cause, const QSqlError& error);

} // namespace herdlock::ops
