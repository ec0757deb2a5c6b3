#pragma once

#include "actions/warming/warm_plan.h"

namespace herdlock::ops {

/// The families of the keys that the plan rebuilds, with one listing at most. See FamilySampler for `kept`.
FamilySampler sampleFamilies(const Session& session, const WarmPlan& plan, std::span<const std::string> kept,
                             const std::stop_token& stop);

/// Gives each key its family and so its TTL, and makes unusable those that the run would refuse.
void applySamples(const Session& session, WarmPlan& plan, const FamilySampler& families, SourceTrials trials,
                  const std::stop_token& stop);

} // namespace herdlock::ops
