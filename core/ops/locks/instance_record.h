#pragma once

#include "ops/locks/lock_report.h"

namespace herdlock::ops {

/// What only watching can tell about one instance of a lock.
class InstanceRecord {
public:
    InstanceRecord(Instant firstSeen, bool valueRefreshed)
        : m_firstSeen(firstSeen), m_valueRefreshed(valueRefreshed) {}

    /// Takes in a new look, and completes its evidence, judgement and timeline. An expiry that moved by less
    /// than `blur`, the time that the look took, did not move.
    void update(LockReport& look, WallTime wallNow, Millis blur);

    [[nodiscard]] Instant firstSeen() const { return m_firstSeen; }
    [[nodiscard]] bool valueRefreshed() const { return m_valueRefreshed; }

private:
    void mark(const TimelineMark& now);

    Instant m_firstSeen;
    bool m_valueRefreshed;
    std::optional<Instant> m_lockExpiry;
    std::optional<Instant> m_valueExpiry; ///< The least instant while it is missing.
    std::optional<Instant> m_renewed;
    std::optional<std::uint64_t> m_stamp;
    std::optional<Instant> m_stamped;
    Millis m_longestTtl{};
    std::vector<TimelineMark> m_timeline;
};

} // namespace herdlock::ops
