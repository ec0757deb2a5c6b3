#pragma once

#include "base/text/placeholders.h"
#include "catalog/sources/source.h"

namespace herdlock::ops {

/// Anyone who can cause a key to be cached chooses its name, and any program may take an argument for a script.
/// Fails if one of the captures could become code or an option of this command.
Result<void> checkArguments(const Arguments& command, const Placeholders& captures);

/// Other braces in a command are text, as in awk '{print}'. This fails for those that seem meant as one of
/// `known`.
Result<void> checkMisspeltCaptures(const CommandSource& source, const Placeholders& known);

/// The same for a command without a recipe, which has only {key}.
inline Result<void> checkTypedCommand(const Arguments& command) {
    return checkMisspeltCaptures({command}, {{"key", ""}});
}

} // namespace herdlock::ops
