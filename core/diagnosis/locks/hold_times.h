#pragma once

#include "catalog/conventions/convention.h"
#include "diagnosis/locks/finished_lock.h"

namespace herdlock::ops {

/// How long some locks were seen to be held.
struct HoldTimes {
    /// How many locks were held for each time.
    using Counts = std::map<Millis, std::size_t>;

    /// Nothing if there are none.
    static std::optional<HoldTimes> of(const Counts& counts);
    /// Of the locks of a convention's names that ended normally.
    static std::optional<HoldTimes> of(const Convention& convention, const std::deque<FinishedLock>& finished);

    /// Three times the longest, rounded up, because a slow day is yet to come.
    [[nodiscard]] Millis suggestion() const;

    std::size_t count = 0;
    Millis median{};
    Millis p99{};
    Millis longest{};
};

} // namespace herdlock::ops
