#pragma once

#include "diagnosis/locks/first_seen.h"
#include "diagnosis/locks/lock_report.h"

namespace herdlock::ops {

/// What a WATCH has shown of a lock since the last look.
enum class Watched { No, FromNowOn, Unwritten, Written };

/// What only a series of looks can tell about a lock. It does no I/O.
class InstanceRecord {
public:
    struct Look {
        /// How long it took. An expiry that moved by less did not move.
        Millis uncertainty{};
        Watched watched = Watched::No;
        bool stampIsExpiry = false; ///< As on Redis. On memcached a renewal can leave the stamp alone.
    };
    /// What a look shows, compared with the one before.
    enum class Finds { Same, PerhapsAnother, Another };

    /// For a lock that is seen for the first time.
    explicit InstanceRecord(const LockReport& first, bool changedHands = false);
    /// For one that an earlier run has seen. `next` is the look that is about to be taken in.
    InstanceRecord(const FirstSeen& earlier, const LockReport& next);

    /// Takes in a look, and completes its evidence, judgement and timeline.
    Finds update(LockReport& lock, const Look& look);

    [[nodiscard]] Instant firstSeen() const { return m_firstSeen; }
    [[nodiscard]] FirstSeen firstSeenRecord() const;

private:
    enum class Write { None, Seen, Unknown };

    Finds compare(const LockReport& lock, const Look& look);
    [[nodiscard]] Write writeSince(const LockReport& lock, const Look& look, bool expiryMoved) const;
    void noteValue(const LockReport& lock, Millis slack);
    void mark(const TimelineMark& now);

    /// One moment on both clocks.
    Instant m_anchor;
    WallTime m_wallAnchor;

    QString m_digest;
    std::optional<QString> m_stamp;
    Instant m_firstSeen;
    std::optional<Instant> m_unchangedSince;
    std::optional<Instant> m_expiry;
    std::optional<Millis> m_renewalInterval;
    bool m_hasGaps = false;
    bool m_changedHands = false;
    bool m_isValueReused = false;
    bool m_valueRefreshed = false;

    bool m_isNew = false;
    bool m_isResumed = false;             ///< The last look was an earlier run's.
    std::optional<Instant> m_valueExpiry; ///< The least instant while it is missing.
    Millis m_longestTtl{};
    std::vector<TimelineMark> m_timeline;
};

} // namespace herdlock::ops
