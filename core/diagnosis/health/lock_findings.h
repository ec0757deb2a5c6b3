#pragma once

#include "diagnosis/health/finding.h"
#include "diagnosis/locks/lock_snapshot.h"

namespace herdlock::ops {

/// A few locks of a kind each get a finding, and more share one.
std::vector<Finding> findingsOfLocks(const LockSnapshot& snapshot);

} // namespace herdlock::ops
