#pragma once

#include "training/lab/setup.h"

namespace herdlock::ops::lab {

/// Fails if this process may not have the open files or the threads that the setup can need.
Result<void> checkMachine(const Setup& setup);
tl::unexpected<Error> tooManyThreads(const Setup& setup);

} // namespace herdlock::ops::lab
