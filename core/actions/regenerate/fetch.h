#pragma once

#include "actions/audit/audited_write.h"
#include "herdlock/guard/guard.h"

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

/// On production, what fetch writes is an operator's write. Anywhere else it is an application's work.
bool fetchNeedsApproval(const Profile& profile);
/// The cached value, if fetch() would give it without a write.
std::optional<Value> freshValue(const Session& session, const FetchRequest& request);
/// Its source, in words that are safe to log.
QString accountOf(const FetchRequest& request);

/// A guarded read-through for scripts. Where it needs approval it is audited, and elsewhere `approval` is
/// unused.
Planned<Fetched> fetch(const Session& session, const FetchRequest& request, const Approval& approval,
                       const std::stop_token& cancel);

} // namespace herdlock::ops
