#pragma once

#include "ops/locks/finished_lock.h"
#include "ops/locks/hearsay.h"
#include "ops/locks/instance_record.h"
#include "ops/locks/lock_sweep.h"
#include "ops/locks/short_leases.h"
#include "ops/locks/sightings.h"

#include <deque>
#include <set>

namespace herdlock::ops {

struct LockSnapshot {
    std::vector<LockReport> locks{};     ///< Worst first.
    std::deque<FinishedLock> finished{}; ///< The latest first.
    std::vector<ShortLease> shortLeases{};
    std::vector<Error> unreadable{}; ///< Why some known locks are not among them.
    std::optional<Error> unsaved{};  ///< Why ages will start again in the next run.
};

/// Finds locks, follows each instance through time, and judges it. Thread-safe. Only reads from the server.
class LockTracker {
public:
    static constexpr std::size_t mostLocks = LockSweep::mostLocks;
    static constexpr std::size_t mostFinished = 1000;
    /// Each pin on Redis keeps a connection. A lock that is asked for by name gets one regardless.
    static constexpr std::size_t mostPins = 32;

    using Depth = LockSweep::Depth;

    LockTracker(LockReader reader, Clock& clock, Sightings sightings);

    /// Searches the keyspace for locks to follow. Holds up no call but another sweep.
    Result<ScanSummary> sweep(Depth depth, const std::stop_token& stop,
                              const LockSweep::Bystander& bystander = {});
    /// Hears of locks between sweeps, where the server tells of them. Blocks until `stop` fires, or it has to
    /// be called again for other names. Calls `hearing` once it works.
    Result<void> listen(const std::function<void()>& hearing, const std::stop_token& stop);

    /// Looks at every lock that is being followed.
    LockSnapshot poll();
    /// Looks at one lock, and follows it from now on.
    Lookup<LockReport> look(const std::string& name);
    /// Judges one lock by what is known of it already, at no lasting cost: a warm run may meet thousands.
    Lookup<LockReport> glance(const std::string& name);
    /// The names of the keys that may be a lock on this one, and are there. It needs no listing.
    Result<std::vector<std::string>> namesGuarding(const std::string& key);
    /// The worst lock on a key, in any convention. It is followed from now on.
    Lookup<LockReport> lookGuarding(const std::string& key);

private:
    struct Followed {
        InstanceRecord record;
        LockReport last;
    };

    std::vector<Lookup<LockReport>> examine(const std::vector<std::string>& names, std::size_t sparePins);
    /// For a lock without an instance: keeps its pin, or takes a new one and looks again under it.
    void pinDown(Lookup<LockReport>& look, std::size_t& sparePins);
    void follow(LockReport& look, Millis blur);
    void forget(const std::string& name);
    void takeHearsay();
    /// For a lock that is found to have gone, or to be another by now.
    void finishUnheard(const LockReport& last, FinishedLock::Ending ending);
    void file(FinishedLock lock, Instant ended);

    const LockReader m_reader;
    Clock& m_clock;
    LockSweep m_sweep{m_reader, m_clock};
    Hearsay m_hearsay;

    std::mutex m_mutex; ///< Held through a look, so that each record sees its looks in order.
    Sightings m_sightings;
    std::set<std::string> m_candidates;
    std::map<std::string, Followed> m_followed;
    std::multimap<std::string, std::string> m_byGuardedKey; ///< As of the last poll.
    std::deque<FinishedLock> m_finished;
    ShortLeases m_shortLeases;
};

} // namespace herdlock::ops
