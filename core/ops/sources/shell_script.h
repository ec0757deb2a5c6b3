#pragma once

#include "ops/process/process_group.h"
#include "ops/sources/blanks.h"

namespace herdlock::ops {

/// Herdlock runs no shell, but a command can: `sh -c 'build {id}'`. Fails if a capture would be code in that
/// script.
Result<void> checkShellScript(const Arguments& command, const Blanks& captures);

} // namespace herdlock::ops
