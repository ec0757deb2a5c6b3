#pragma once

#include <atomic>

namespace herdlock::ops {

inline constexpr double defaultLoadLimit = 0.05;

/// How much the work that repeats by itself may ask of one server, in all its databases together. Thread-safe.
struct LoadBudget {
    /// The share of one server core, on average.
    std::atomic<double> limit = defaultLoadLimit;
    /// The share that keyspace notifications take now. The other work has that much less.
    std::atomic<double> listening = 0;
    /// Nobody is looking at this cache's pages.
    std::atomic<bool> inBackground = false;
    /// Each command costs money.
    std::atomic<bool> isMetered = false;
};

} // namespace herdlock::ops
