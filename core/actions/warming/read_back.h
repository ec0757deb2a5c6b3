#pragma once

#include "actions/warming/warm_plan.h"

namespace herdlock::ops {

/// What the server says of a plan's keys after its run. Keys can be evicted as fast as they are warmed.
struct ReadBack {
    /// Reads only their TTLs.
    static ReadBack of(const Session& session, const WarmPlan& plan, const std::stop_token& stop);

    /// "480 of 500 keys are cached now, and the first expires in 54 min."
    [[nodiscard]] QString text() const;
    /// Whether a time was asked for, and some key was seen not to last for it.
    [[nodiscard]] bool fallsShort() const { return lastFor && lasting + unread + hiddenTtls < keys; }

    std::size_t keys = 0;
    std::size_t cached = 0;
    std::size_t lasting = 0; ///< Until `lastFor` after the plan was made.
    std::size_t unread = 0;
    std::size_t hiddenTtls = 0;
    Ttl shortest{};
    std::optional<Millis> lastFor{};
};

} // namespace herdlock::ops
