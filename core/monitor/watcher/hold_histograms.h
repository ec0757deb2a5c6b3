#pragma once

#include "diagnosis/locks/finished_lock.h"
#include "monitor/reports/metrics.h"

namespace herdlock::ops {

/// How long one cache's locks were held, by the pattern that names them. Not thread-safe.
class HoldHistograms {
public:
    /// Further patterns count as "other".
    static constexpr std::size_t mostFamilies = 50;

    void add(const FinishedLock& lock);
    void addTo(Metrics& metrics) const;

private:
    static constexpr auto bounds =
        std::to_array<Millis>({10ms, 50ms, 250ms, 1s, 2500ms, 5s, 10s, 30s, 1min, 5min, 30min});

    struct Histogram {
        std::array<std::size_t, bounds.size()> atMost{};
        std::size_t count = 0;
        std::chrono::duration<double> sum{};
    };

    std::map<QString, Histogram> m_byFamily;
};

} // namespace herdlock::ops
