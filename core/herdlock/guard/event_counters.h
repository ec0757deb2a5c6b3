#pragma once

#include "herdlock/guard/events.h"

#include <array>
#include <atomic>

namespace herdlock {

/// Counts a guard's events, and tells its observer. Thread-safe.
class EventCounters {
public:
    explicit EventCounters(Observer observer) : m_observer(std::move(observer)) {}

    void note(const Observation& observation);
    [[nodiscard]] Counters counters() const;

private:
    Observer m_observer;
    std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Event::Outage) + 1> m_counts{};
};

} // namespace herdlock
