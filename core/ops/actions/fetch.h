#pragma once

#include "herdlock/guard/guard.h"
#include "ops/session.h"

namespace herdlock::ops {

struct FetchRequest {
    std::string key{};
    Arguments command{};
    Settings settings{};
    Strategy strategy = Strategy::Early;
    std::optional<Millis> waitLimit{};
    Outage outage = Outage::Fail;
    std::optional<Millis> backOff{};
    std::optional<Millis> cost{};
    double beta = Policy().beta;
};

/// A guarded read-through for scripts. It is an application's work, not an operator's, so it is not audited.
Result<Fetched> fetch(const Session& session, const FetchRequest& request, const std::stop_token& cancel);

} // namespace herdlock::ops
