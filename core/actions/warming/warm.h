#pragma once

#include "actions/warming/warm_run.h"

namespace herdlock::ops {

/// Reads the recipes again, and says what each key needs. It writes nothing, so it works read-only too.
Planned<std::shared_ptr<const WarmPlan>> planWarm(Session& session, WarmRequest request,
                                                  const std::stop_token& stop);
/// One entry in the audit log stands for the whole run, which ends by reading the keys' TTLs back.
Outcome applyWarm(Session& session, WarmRun& run, const Approval& approval, const std::stop_token& cancel);

Result<unsigned> parseConcurrency(const QString& text);
Result<double> parseRate(const QString& text);

} // namespace herdlock::ops
