#pragma once

#include "diagnosis/health/finding.h"

namespace herdlock::ops {

enum class Repair { None, Declare, Release, ReleaseAll, ReleaseAndRegenerate };

/// What to offer for a finding about locks. Where no value can be stored, a release has to do.
Repair repairFor(const Finding& finding, bool canRebuild);

} // namespace herdlock::ops
