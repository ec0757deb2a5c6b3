#pragma once

#include "monitor/locks/first_seen_store.h"
#include "monitor/locks/keyspace_events.h"
#include "monitor/locks/lock_contention.h"
#include "monitor/locks/lock_sweep.h"
#include "monitor/locks/lock_watches.h"

namespace herdlock::ops {

/// Finds locks, follows each instance through time, and judges it. Thread-safe. Only reads from the server.
class LockTracker {
public:
    using Depth = LockSweep::Depth;

    LockTracker(LockReader reader, Clock& clock, FirstSeenStore firstSeenStore);

    /// Searches the keyspace for locks to follow. Holds up no call but another sweep.
    Result<ScanSummary> sweep(Depth depth, const std::stop_token& stop,
                              const LockSweep::OtherKeySink& otherKeys = {});
    /// Hears of locks through keyspace notifications, where the server sends them. Blocks until `stop` fires,
    /// or it has to be called again for other names. Calls `hearing` once it works.
    Result<void> listen(const std::function<void()>& hearing, const std::stop_token& stop);

    // For whoever follows the server's live traffic. These do not block.
    KeyspaceEvents& events() { return m_events; }
    LockContention& contention() { return m_contention; }
    /// Since when every change is passed on. Nothing if some may not be.
    void setHearing(std::optional<Instant> since);
    /// Reads a few of the locks that were heard of, unless a look is under way. The rest wait for the next
    /// poll.
    void readHeard();

    /// Looks at every lock that is being followed.
    LockSnapshot poll();
    /// Looks at one lock, and follows it from now on.
    Lookup<LockReport> look(const std::string& name);
    /// The same for several at once. It also tells which of them are keys, but no locks.
    std::vector<LockReader::Reading> look(const std::vector<std::string>& names);
    /// To be called before a lock is removed, which would otherwise cast doubt on those that share its WATCH.
    void stopWatching(const std::string& name);
    /// Judges one lock by what is known of it already, at no lasting cost: a warm run may meet thousands.
    Lookup<LockReport> lookOnce(const std::string& name);
    /// Herdlock has put this key back, which is no sign that anybody has taken it.
    void noteRestored(const std::string& name);
    /// The names of the keys that may be a lock on this one, and are there. It needs no listing.
    Result<std::vector<std::string>> namesGuarding(const std::string& key);
    /// The worst lock on a key, in any convention. It is followed from now on.
    Lookup<LockReport> lookGuarding(const std::string& key);

private:
    struct Followed {
        InstanceRecord record;
        LockReport last;
        bool wasAskedFor = false; ///< So it stays, even if it is a possible lock outside its family's sample.
        std::uint64_t readInHearing = 0;
    };
    using Readings = std::vector<LockReader::Reading>;

    [[nodiscard]] std::vector<std::string> namesToPoll();
    Readings examine(const std::vector<std::string>& names, LockWatches::Demand demand);
    /// Null unless the server would have told of a change to it since it was read.
    [[nodiscard]] const Head* unchangedHeadOf(const std::string& name);
    /// Drops the possible locks that are outside their family's sample.
    void thinOut(Readings& readings);
    /// For each reading. A lock whose WATCH has only just begun is read again under it.
    std::vector<Watched> checkWatches(Readings& readings, LockWatches::Demand demand);
    void follow(LockReport& lock, const InstanceRecord::Look& look);
    void unfollow(const std::string& name);
    void takeEvents();
    /// For a lock that is found to have gone, or to be another by now.
    void finishWithoutEvent(const LockReport& last, FinishedLock::Ending ending);
    void file(FinishedLock lock, Instant ended);

    const LockReader m_reader;
    Clock& m_clock;
    LockSweep m_sweep{m_reader, m_clock};
    KeyspaceEvents m_events;
    LockContention m_contention;
    /// The number of the present stretch in which a Redis has told of every change, or else 0.
    std::atomic<std::uint64_t> m_hearing = 0;
    std::atomic<std::uint64_t> m_hearings = 0;

    std::mutex m_mutex; ///< Held through a look, so that each record sees its looks in order.
    FirstSeenStore m_firstSeenStore;
    LockWatches m_watches{m_reader.inspector()};
    std::set<std::string> m_candidates;
    std::set<std::string> m_restored; ///< And not read since.
    LockFamilies m_families;
    SweepCoverage m_coverage;
    Instant m_nextHeardRead;
    std::uint64_t m_takings = 0;
    std::map<std::string, Followed> m_followed;
    std::multimap<std::string, std::string> m_byGuardedKey; ///< As of the last poll.
    FinishedLocks m_finished;
    ShortLeases m_shortLeases;
};

} // namespace herdlock::ops
