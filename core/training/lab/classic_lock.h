#pragma once

#include "herdlock/guard/guard.h"
#include "herdlock/store/clock.h"
#include "herdlock/store/store.h"

namespace herdlock::ops::lab {

/// The lock as applications write it by hand, with its faults: its expiry is a second step, it is never
/// renewed, its holder stores and unlocks without checking that it still holds it, and the others poll.
struct ClassicLock {
    [[nodiscard]] Result<Fetched> fetch(const std::string& key, const Generator& generator,
                                        const std::stop_token& stop) const;

    Store& store;
    Clock& clock;
    Policy policy;
    std::function<void()> beforeExpire; ///< The worst moment to die.
};

} // namespace herdlock::ops::lab
