#include "training/lab/latencies.h"

#include <cmath>

namespace herdlock::ops::lab {
namespace {

constexpr double bucketGrowth = 1.02;
constexpr Latency firstBucket{0.001};

} // namespace

void Latencies::add(Latency latency, int times) {
    const double steps = std::log(std::max(latency / firstBucket, 1.0)) / std::log(bucketGrowth);
    m_buckets.at(std::min(static_cast<std::size_t>(std::lround(steps)), m_buckets.size() - 1)) += times;
    m_count += times;
}

Latency Latencies::percentile(double share) const {
    auto left = static_cast<int>(std::ceil(share * m_count));
    for (std::size_t bucket = 0; left > 0; ++bucket) {
        left -= m_buckets.at(bucket);
        if (left <= 0) {
            return firstBucket * std::pow(bucketGrowth, bucket);
        }
    }
    return {};
}

} // namespace herdlock::ops::lab
