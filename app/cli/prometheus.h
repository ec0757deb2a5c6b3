#pragma once

#include "app/cli/checkup.h"

namespace herdlock::cli {

/// In the text exposition format. All are gauges, and one that is unknown is left out.
void printForPrometheus(const Checkup& checkup);

} // namespace herdlock::cli
