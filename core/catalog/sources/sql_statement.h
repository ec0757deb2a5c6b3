#pragma once

#include "base/text/placeholders.h"

namespace herdlock::ops {

/// A query whose placeholders have become parameters.
struct SqlStatement {
    /// Fails for anything but one query, and for a placeholder in quotes, which no database would bind.
    static Result<SqlStatement> parse(std::string_view query, const Placeholders& known);

    /// One place in the text where a parameter stands.
    struct Use {
        qsizetype start;
        qsizetype end;
        qsizetype parameter;
    };

    QString text{};                        ///< With $1, $2 and so on, which SQLite and PostgreSQL both take.
    std::vector<std::string> parameters{}; ///< Their captures.
    std::vector<Use> uses{};
};

} // namespace herdlock::ops
