#pragma once

#include "base/text/placeholders.h"

namespace herdlock::ops {

/// What the operator has said of a source's output.
struct OutputRules {
    bool allowsEmpty = false;
    std::optional<std::string> mustContain{}; ///< With its placeholders filled in.
};

/// A source that has broken, or whose login has lapsed, often still reports success. Fails for what it then
/// gives.
Result<void> checkOutput(const std::string& output, const OutputRules& rules);

Result<void> checkMustContain(std::string_view text);

} // namespace herdlock::ops
