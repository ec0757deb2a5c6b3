#pragma once

#include "diagnosis/activity/activity_log.h"
#include "monitor/session/session.h"

namespace herdlock::ops {

/// Takes in a cache's live traffic: the locks go to their trackers, and the other keys to an ActivityLog. It
/// makes the few looks that tell what a change was. One thread at a time may use it.
class ActivityStream {
public:
    /// The databases that are watched, and whether the server has keys in others.
    struct Scope {
        std::set<std::uint32_t> databases{};
        bool hasOthers = false;
    };
    struct Taken {
        bool hasNews = false;    ///< A stampede has begun.
        bool wantsSweep = false; ///< Keys have come that only a sweep can sort into families of possible locks.
    };

    /// `session` must outlive it.
    explicit ActivityStream(Session& session);

    Taken take(const KeyEvents& batch, const Scope& scope);
    /// Nothing more is heard, until the next batch.
    void end(const Scope& scope);
    [[nodiscard]] ActivitySnapshot snapshot() const;

private:
    /// What was heard of a lock since it was last looked for.
    struct HeardLock {
        Instant first;
        Instant last;
        std::size_t changes = 0;
        std::optional<std::string> guards{};
    };

    void tellTrackers(const Scope& scope, std::optional<Instant> hearingSince);
    void takeEvent(const KeyEvent& event, const LockNames& names, Instant at, Taken& taken);
    void takeLockEvent(const KeyEvent& event, const LockNames& names, Instant at);
    void lookForLocks(const Scope& scope, Taken& taken);
    void passOn(const std::string& lock, const HeardLock& heard, std::optional<std::uint32_t> foundIn,
                const Scope& scope);
    void lookForKeys(const Scope& scope, Instant now);
    void readValues(const Scope& scope);
    /// For each key, the first database that has it.
    std::vector<Lookup<std::uint32_t>> find(const std::vector<std::string>& keys, const Scope& scope);

    Session& m_session;
    const Clock& m_clock = *m_session.clock();
    const bool m_isRedis = m_session.profile().url.kind == ServerKind::Redis;
    ActivityLog m_log{!m_isRedis};
    std::map<std::string, HeardLock> m_locks;
    bool m_hasDroppedLocks = false;
    std::size_t m_locksSinceSweep = 0;
    double m_looksAllowed = 0;
    std::optional<Instant> m_lastBatch;
    Instant m_lastLooks;
    std::chrono::nanoseconds m_heardFor{};
};

} // namespace herdlock::ops
