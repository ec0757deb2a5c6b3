#include "catalog/sources/sql_cell.h"

#include "base/values/json.h"

#include <QSqlDriver>
#include <QSqlResult>

#include <libpq-fe.h>

namespace herdlock::ops {
namespace {

// PostgreSQL's numbers for its built-in types, which never change.
constexpr std::array<Oid, 2> convertedTypes{16 /* bool */, 17 /* bytea */};
constexpr std::array<Oid, 8> unquotedTypes{
    20 /* int8 */,    21 /* int2 */,    23 /* int4 */,      114 /* json */,
    700 /* float4 */, 701 /* float8 */, 1700 /* numeric */, 3802 /* jsonb */};

/// Null on another database. A forward-only query holds just its current row.
const PGresult* postgresRowOf(const QSqlQuery& query) {
    const QVariant handle = query.result()->handle();
    return query.driver()->dbmsType() == QSqlDriver::PostgreSQL
               ? *static_cast<PGresult* const*>(handle.constData())
               : nullptr;
}

} // namespace

std::optional<SqlCell> SqlCell::of(const QSqlQuery& query, int column) {
    if (query.isNull(column)) {
        return std::nullopt;
    }
    // Qt would move a time into this machine's zone, drop its microseconds, and empty what it cannot read.
    if (const PGresult* row = postgresRowOf(query);
        row != nullptr && std::ranges::count(convertedTypes, PQftype(row, column)) == 0) {
        return SqlCell{PQgetvalue(row, 0, column),
                       std::ranges::count(unquotedTypes, PQftype(row, column)) == 0};
    }
    const QVariant cell = query.value(column);
    const bool isBytes = cell.typeId() == QMetaType::QByteArray;
    return SqlCell{(isBytes ? cell.toByteArray() : cell.toString().toUtf8()).toStdString(),
                   isBytes || cell.typeId() == QMetaType::QString};
}

std::optional<std::string> SqlCell::json() const {
    // NaN has no JSON but text.
    return !isText && checkJson(bytes) ? bytes : jsonString(bytes);
}

} // namespace herdlock::ops
