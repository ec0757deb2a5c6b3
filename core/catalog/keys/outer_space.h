#pragma once

#include "base/text/display.h"
#include "herdlock/guard/lock_name.h"

/// A space at either end of a pattern or a lock name cannot be seen, and makes it match nothing.
namespace herdlock::ops {

/// The cause to report, if the typed text has a space or an invisible character at either end.
std::optional<QString> outerSpaceIn(std::string_view typed);
/// As escapeKey(), and with such a character escaped too.
std::string escapeWithOuterSpace(std::string_view bytes);

/// With `\xNN` escapes.
Result<LockName> parseLockName(const std::string& typed);
/// What parseLockName() reads back.
inline std::string spellingOf(const LockName& name) {
    return escapeWithOuterSpace(name.pattern());
}

} // namespace herdlock::ops
