#pragma once

#include "diagnosis/health/finding.h"

namespace herdlock::ops {

/// Follows findings from one examination to the next. Not thread-safe.
class OpenFindings {
public:
    static constexpr Millis lingersFor = 1min;

    /// Gives those that are open, worst first: the ones just found, each with its start, and the ones that
    /// linger.
    std::vector<Finding> update(std::vector<Finding> found, WallTime now);

private:
    std::vector<Finding> m_open;
    WallTime m_updated;
};

} // namespace herdlock::ops
