#pragma once

#include "diagnosis/health/finding_text.h"

namespace herdlock::ops {

/// For the findings whose facts are a lock: `first` of `count`.
FindingText textOfLocks(Finding::Code code, const LockReport& first, std::size_t count);

} // namespace herdlock::ops
