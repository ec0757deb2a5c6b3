#pragma once

#include "base/text/display.h"

#include <functional>

namespace herdlock::ops {

/// For a table of one column. Which separator its spreadsheet would have quoted cannot be known.
inline constexpr char noSeparator = '\x1f';

struct TableRow {
    std::size_t number; ///< From 1.
    QStringList cells;  ///< Trimmed.
};

/// Hands on each row until `take` returns false, but for blank ones, and the rules and the count of rows that
/// psql, mysql and Markdown print. Fails for a quote that is never closed, which would swallow the rows after
/// it.
Result<void> readRows(std::string_view text, char separator, const std::function<bool(const TableRow&)>& take);

} // namespace herdlock::ops
