#pragma once

#include "diagnosis/health/finding.h"

namespace herdlock::ops {

struct FindingText {
    QString sentence; ///< What was seen.
    QString advice;
};

FindingText textOf(const Finding& finding);

} // namespace herdlock::ops
