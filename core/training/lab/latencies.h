#pragma once

#include "training/lab/frame.h"

namespace herdlock::ops::lab {

/// Percentiles to within 1%, in constant memory.
class Latencies {
public:
    void add(Latency latency, int times = 1);
    /// `share` is from 0 to 1.
    [[nodiscard]] Latency percentile(double share) const;

private:
    /// From a microsecond to over an hour, each 2% above the last.
    std::array<int, 1120> m_buckets{};
    int m_count = 0;
};

} // namespace herdlock::ops::lab
