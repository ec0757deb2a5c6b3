#pragma once

#include "diagnosis/health/finding_text.h"

namespace herdlock::ops {

/// One for each of the worst few. `ownDatabase` is the URL's.
std::vector<Finding> findingsOfStampedes(const ActivitySnapshot& activity, std::uint32_t ownDatabase,
                                         Instant now);

FindingText textOfStampede(const Finding::Stampedes& stampedes);

} // namespace herdlock::ops
