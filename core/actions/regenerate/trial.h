#pragma once

#include "actions/regenerate/builder.h"
#include "base/values/preview.h"

namespace herdlock::ops {

/// What a recipe would store for one key, beside what is cached.
struct Trial {
    enum class Comparison { NotCached, Same, Different, Unknown };

    /// For the command line's JSON: "not-cached", "same", "different" or "unknown".
    [[nodiscard]] QString comparisonName() const;

    Preview output{};
    std::size_t size = 0;
    Millis took{};
    Comparison comparison = Comparison::Unknown;
    QString summary{};
    QStringList difference{};         ///< See lineDiff().
    std::optional<QString> warning{}; ///< Why storing it would be refused, or would change the format.
};

/// Runs the source, takes no lock and stores nothing, so it is not audited. A trigger cannot be tried.
Planned<Trial> tryRecipe(const Session& session, const Recipe& recipe, const std::string& key,
                         const std::stop_token& stop);

} // namespace herdlock::ops
