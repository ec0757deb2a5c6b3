#pragma once

#include "app/cli/context.h"
#include "ops/warming/warm_run.h"

namespace herdlock::cli {

/// Prints how one key of a run ended: as JSON, or as its outcome and name, and what went wrong if anything did.
void printKeyResult(const Context& context, const ops::Target& target, const ops::KeyResult& result);

} // namespace herdlock::cli
