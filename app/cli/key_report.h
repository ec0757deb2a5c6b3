#pragma once

#include "actions/warming/warm_run.h"
#include "app/cli/context.h"

namespace herdlock::cli {

/// Prints how one key of a run ended: as JSON, or as its outcome and name, and what went wrong if anything did.
void printKeyResult(const Context& context, const ops::Target& target, const ops::KeyResult& result);

} // namespace herdlock::cli
