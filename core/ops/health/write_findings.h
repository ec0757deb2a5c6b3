#pragma once

#include "ops/health/finding.h"

namespace herdlock::ops {

/// One for each node that refuses all writes.
std::vector<Finding> findingsOfWriteStops(const std::vector<NodeHealth>& nodes);

} // namespace herdlock::ops
