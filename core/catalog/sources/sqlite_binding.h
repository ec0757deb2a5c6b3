#pragma once

#include "catalog/sources/sql_statement.h"

#include <QVariant>

namespace herdlock::ops {

struct BoundStatement {
    QString text{};
    QVariantList values{};
};

/// PostgreSQL gives a parameter the type that its place needs, but SQLite does so only beside a typed column.
/// This binds the `captures` of the statement's parameters so that they match as if they were typed by hand.
BoundStatement bindForSqlite(const SqlStatement& statement, const QStringList& captures);

} // namespace herdlock::ops
