#pragma once

#include "diagnosis/health/finding.h"

namespace herdlock::ops {

/// Those that the nodes' own figures show. Lost keys count in the databases that `url` covers.
std::vector<Finding> findingsOfServer(const HealthHistory& history, const Url& url);

} // namespace herdlock::ops
