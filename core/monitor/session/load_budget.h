#pragma once

#include <atomic>
#include <cstdint>

namespace herdlock::ops {

inline constexpr double defaultLoadLimit = 0.05;

/// How much the work that repeats by itself may ask of one server, in all its databases together. Thread-safe.
struct LoadBudget {
    /// Of the limit. Listening makes sweeps rare, so it may take most of it.
    static constexpr double mostForListening = 0.9;

    /// The share of one server core, on average.
    std::atomic<double> limit = defaultLoadLimit;
    /// The share that listening takes now. The other work has that much less.
    std::atomic<double> listening = 0;
    /// Nobody is looking at this cache's pages.
    std::atomic<bool> inBackground = false;
    /// While this holds, a listing need not be repeated unless `changesHeard` has grown.
    std::atomic<bool> hearsEveryChange = false;
    std::atomic<std::uint64_t> changesHeard = 0;
    /// Each command costs money.
    std::atomic<bool> isMetered = false;
};

} // namespace herdlock::ops
