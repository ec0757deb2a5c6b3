#pragma once

#include "diagnosis/health/finding_text.h"

namespace herdlock::ops {

/// For one of findingsOfServer().
FindingText textOfServer(const Finding& finding);

/// "HGETALL on user:*"
QString displayText(const SlowCommand& command);

} // namespace herdlock::ops
