#pragma once

#include "diagnosis/health/finding.h"

namespace herdlock::ops {

enum class Repair { None, Declare, Release, ReleaseAll, ReleaseAndRegenerate };

/// What to offer for a finding about locks.
Repair repairFor(const Finding& finding, bool canRebuild = true);

} // namespace herdlock::ops
