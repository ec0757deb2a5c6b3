#pragma once

#include "herdlock/guard/lock_name.h"
#include "herdlock/guard/policy.h"
#include "herdlock/store/store.h"

namespace herdlock {

Result<Strategy> strategyNamed(std::string_view name);
/// The refresh window of a policy that names none.
Millis defaultRefreshAt(Millis ttl);

/// A value is due once its TTL is at most this. Nothing means never.
using Window = std::optional<Millis>;

/// A key without expiry is never due.
constexpr bool isDue(Ttl remaining, Window window) {
    return remaining && window && *remaining <= *window;
}

/// A policy that has been checked and fitted to a server, and the pure decisions that follow from it.
/// Each `chance` is a random number from 0 to 1.
struct ResolvedPolicy {
    static Result<ResolvedPolicy> from(const Policy& policy, const Capabilities& server);

    [[nodiscard]] Window window(std::optional<Millis> cost, double chance) const;
    [[nodiscard]] Millis valueTtl(double chance) const;
    /// The TTL that makes a lock last at least `duration`.
    [[nodiscard]] Millis lockTtl(Millis duration) const { return duration + tick; }

    Policy policy;
    LockName lockName;
    Millis refreshAt;
    Millis lease;
    Millis tick;
};

/// How long a waiter pauses: a tenth of its wait so far, from 10 to 100 ms, so that lag stays in proportion.
Millis pollPause(Millis waited, double chance);

} // namespace herdlock
