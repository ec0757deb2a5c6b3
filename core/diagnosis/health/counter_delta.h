#pragma once

#include "herdlock/store/node_stats.h"

namespace herdlock::ops {

/// What a server's counters gained in some time.
struct CounterDelta {
    /// Nothing if the two looks cannot be compared: a restart, a reset or a suspended laptop lies between them.
    static std::optional<CounterDelta> between(const NodeStats& before, const NodeStats& after, Millis elapsed);

    /// A later stretch of time.
    CounterDelta& operator+=(const CounterDelta& later);
    /// Another node's, over the same time.
    void addBeside(const CounterDelta& other);

    [[nodiscard]] std::int64_t lookups() const { return gained.hits + gained.misses; }
    /// From 0 to 1. Nothing without look-ups.
    [[nodiscard]] std::optional<double> hitRate() const;
    /// Nothing if no time is covered.
    [[nodiscard]] std::optional<double> perSecond(std::int64_t Totals::* counter) const;

    Totals gained{};
    Millis span{};
};

} // namespace herdlock::ops
