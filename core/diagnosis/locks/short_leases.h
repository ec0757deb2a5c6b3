#pragma once

#include "diagnosis/locks/lock_report.h"

namespace herdlock::ops {

/// A lock that ran out while its value was missing, and the value came later.
struct ShortLease {
    QString lock;
    Millis lease;
    Millis took; ///< At least.
    Instant seen;
};

/// Waits for the values of locks that expired in mid-generation. Not thread-safe.
class ShortLeases {
public:
    void noteExpiry(const LockReport& last);
    /// `isMissing` is asked about the value of each such lock. Gives those of the last quarter of an hour.
    const std::vector<ShortLease>&
    update(Instant now, const std::function<std::optional<bool>(const LockReport&)>& isMissing);

private:
    struct Awaited {
        LockReport last;
        bool outlivedLock = false; ///< The value was still missing after the lock had gone.
    };

    static constexpr std::size_t capacity = 20;

    std::vector<Awaited> m_awaited;
    std::vector<ShortLease> m_found;
};

} // namespace herdlock::ops
