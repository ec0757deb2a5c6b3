#pragma once

#include "diagnosis/locks/lock_report.h"

#include <mutex>
#include <unordered_map>

namespace herdlock::ops {

/// Before Redis 7.2 a read resets a key's idle time, so what a sweep has read is kept for the look that
/// follows it. Thread-safe.
class IdleTimes {
public:
    /// Gives the lock the idle time of an earlier reading, if that was longer and surely of the same instance.
    void carryOver(LockReport& lock);

private:
    struct Earlier {
        QString digest;
        std::optional<QString> stamp;
        std::chrono::seconds idle;
        Instant seen;
    };

    std::mutex m_mutex;
    std::unordered_map<std::string, Earlier> m_readings;
    Instant m_nextPurge;
};

} // namespace herdlock::ops
