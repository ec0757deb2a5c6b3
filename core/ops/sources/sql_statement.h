#pragma once

#include "ops/sources/blanks.h"

namespace herdlock::ops {

/// A query whose blanks have become parameters.
struct SqlStatement {
    /// Fails for anything but one query, and for a blank in quotes, which no database would bind.
    static Result<SqlStatement> parse(std::string_view query, const Blanks& known);

    QString text{};                        ///< With $1, $2 and so on, which SQLite and PostgreSQL both take.
    std::vector<std::string> parameters{}; ///< Their captures.
    bool onlyLooksUp = true;               ///< Each of them follows a plain `=`.
};

} // namespace herdlock::ops
