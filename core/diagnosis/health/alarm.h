#pragma once

#include "diagnosis/health/finding.h"

namespace herdlock::ops {

/// Tells which critical findings are news. Not thread-safe.
class Alarm {
public:
    /// Those with a subject that has not been critical for ten minutes, so that a node that comes and goes is
    /// news only once.
    std::vector<Finding> newsAmong(const std::vector<Finding>& findings, Instant now);

private:
    std::map<std::tuple<Finding::Kind, std::optional<std::uint32_t>, QString>, Instant> m_lastCritical;
};

} // namespace herdlock::ops
