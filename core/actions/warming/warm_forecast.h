#pragma once

#include "actions/warming/pacer.h"
#include "actions/warming/warm_plan.h"

namespace herdlock::ops {

/// Adds what the operator should know before the run: that keys will not last or will not fit, and how long
/// the sources take. `trials` says whether a source may be asked for the size of its values.
void addForecast(const Session& session, WarmPlan& plan, SourceTrials trials, const std::stop_token& stop);

/// "About 4 min, going by 3 timed calls." Empty if no source was timed.
QString estimateText(const WarmPlan& plan, const Pace& pace);

} // namespace herdlock::ops
