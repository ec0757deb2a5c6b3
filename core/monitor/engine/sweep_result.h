#pragma once

#include "diagnosis/health/expiry_forecast.h"
#include "monitor/session/session.h"

namespace herdlock::ops {

/// What one pass over the keyspace gives: locks to follow, and a forecast.
struct SweepResult {
    static SweepResult take(Session& session, LockTracker::Depth depth, const std::stop_token& stop);

    Result<ScanSummary> sweep{};
    Result<std::shared_ptr<const ExpiryForecast>> forecast{};
};

} // namespace herdlock::ops
