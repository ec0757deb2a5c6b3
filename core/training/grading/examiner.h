#pragma once

#include "training/grading/grade.h"

#include <stop_token>

namespace herdlock::ops::lab {

/// Plays one scenario. It judges only by the origin's calls and by what the copies print, so a client may store
/// its value in any form. It fails only if the scenario cannot be played.
Result<Grade> examine(const GradingSetup& setup, Scenario scenario, const std::stop_token& stop);

} // namespace herdlock::ops::lab
