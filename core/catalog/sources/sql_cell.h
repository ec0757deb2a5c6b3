#pragma once

#include <QSqlQuery>

#include <optional>
#include <string>

namespace herdlock::ops {

/// One cell of a query's current row, as the database spells it.
struct SqlCell {
    /// Nothing for NULL.
    static std::optional<SqlCell> of(const QSqlQuery& query, int column);

    /// Nothing for bytes that are not text.
    [[nodiscard]] std::optional<std::string> json() const;

    std::string bytes;
    bool isText; ///< As opposed to a number, a truth value or JSON.
};

} // namespace herdlock::ops
