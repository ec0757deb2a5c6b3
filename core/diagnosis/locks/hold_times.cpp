#include "diagnosis/locks/hold_times.h"

namespace herdlock::ops {

std::optional<HoldTimes> HoldTimes::of(const Counts& counts) {
    HoldTimes times;
    for (const auto& [held, locks] : counts) {
        times.count += locks;
    }
    for (std::size_t shorter = 0; const auto& [held, locks] : counts) {
        times.median = shorter <= times.count / 2 ? held : times.median;
        times.p99 = shorter * 100 < times.count * 99 ? held : times.p99;
        times.longest = held;
        shorter += locks;
    }
    return times.count == 0 ? std::nullopt : std::optional(times);
}

std::optional<HoldTimes> HoldTimes::of(const Convention& convention, const std::deque<FinishedLock>& finished) {
    Counts counts;
    for (const FinishedLock& lock : finished) {
        if (lock.endedNormally() && convention.partsOf(lock.name)) {
            ++counts[lock.held];
        }
    }
    return of(counts);
}

Millis HoldTimes::suggestion() const {
    constexpr auto steps = std::to_array<Millis>({30s, 1min, 2min, 5min, 10min, 30min});
    const auto* step = std::ranges::lower_bound(steps, 3 * longest);
    return step != steps.end() ? *step : std::chrono::ceil<std::chrono::hours>(3 * longest);
}

} // namespace herdlock::ops
