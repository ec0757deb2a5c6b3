#pragma once

#include "base/process/process_group.h"
#include "base/text/placeholders.h"

namespace herdlock::ops {

/// Anyone who can cause a key to be cached chooses its name, and any program may take an argument for a script.
/// Fails if one of the captures could become code or an option of this command.
Result<void> checkArguments(const Arguments& command, const Placeholders& captures);

} // namespace herdlock::ops
