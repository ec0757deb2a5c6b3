#pragma once

#include "diagnosis/health/alarm.h"
#include "diagnosis/health/open_findings.h"
#include "diagnosis/history/episode_tracker.h"
#include "monitor/engine/listening.h"
#include "monitor/engine/node_event_store.h"
#include "monitor/engine/paced_task.h"
#include "monitor/engine/recorder.h"
#include "monitor/engine/sweep_schedule.h"

namespace herdlock::ops {

/// Reads one cache, in every database that its URL covers, has the readings diagnosed, and publishes a snapshot
/// after each. It records the history of the cache, and never writes to the cache. One thread calls run() or
/// observe(). Any may call the rest, which do not block.
class CacheMonitor {
public:
    /// Called for each snapshot in order, on one of the monitor's threads. It must not block.
    using Listener = std::function<void(const std::shared_ptr<const CacheSnapshot>&)>;

    struct Observation {
        Millis time = 2s;       ///< For how long each lock is watched.
        bool locksOnly = false; ///< No figures, forecast or watched keys are read, and nothing is recorded.
        /// Goes on for up to 30 s, if that shows whether a lock from earlier runs is stale.
        bool settles = false;
        std::vector<std::string> alsoWatched{};
        LockTracker::Depth depth = LockTracker::Depth::ByName;
    };

    /// `session` must outlive it.
    explicit CacheMonitor(Session& session);

    /// Keeps to the session's load limit until `stop` fires. Each kind of reading has a thread of its own, so
    /// that a long sweep delays none of the others.
    void run(Listener listener, const std::stop_token& stop, const std::vector<std::string>& alsoWatched = {});
    /// Sweeps once and watches for a while, on this thread and at full speed. Gives the last snapshot.
    std::shared_ptr<const CacheSnapshot> observe(const Observation& observation, Listener listener = {});

    /// Only listens, for this long.
    std::shared_ptr<const CacheSnapshot> listenFor(Millis time);

    [[nodiscard]] std::shared_ptr<const CacheSnapshot> snapshot() const;

    /// Looks at the locks, and sweeps with a forecast, without waiting for their turn.
    void refresh();
    void refreshLocks() { m_polls.runAgain(); }
    void refreshWatched() { m_watchListReads.runAgain(); }
    /// In the background it looks less often, and does not listen.
    void setInBackground(bool inBackground);
    void setDepth(LockTracker::Depth depth);
    /// For a listing that the operator is waiting for, and that would queue behind a sweep.
    void setSweepsYield(bool yields);

private:
    // Each gives the least time to rest after it.
    Millis readServer();
    Millis sweepIfDue(const std::stop_token& stop);
    Millis sweep(const std::stop_token& stop, bool forecasts);
    Millis pollLocks();
    Millis readWatched(const std::vector<std::string>& more);

    void reloadRules();
    /// Returns once it hears, or cannot. It listens until the worker is destroyed.
    [[nodiscard]] std::unique_ptr<Worker> startListening();
    /// The URL's, and if it covers them all, every other that has been seen with keys.
    std::set<std::uint32_t> databases() const;
    /// On a server that is short of connections, none is kept for another database than the URL's.
    void spareConnections(Session& session) const;
    /// Goes on from the nodes' readings and the open episodes that earlier runs have left.
    void recall();
    /// Saves the history and the nodes' last readings, and publishes a finding if that fails.
    void record(Recorder::Then then);
    void publishServer(const Result<ServerInfo>& server);
    LoadRate measureLoad();
    /// Publishes the last snapshot with these changes, and with the findings that follow from them.
    void publish(CacheSnapshot::Part part, const std::function<void(CacheSnapshot&)>& change);

    Session& m_session;
    Clock& m_clock = *m_session.clock();
    Listener m_listener;
    std::atomic<LockTracker::Depth> m_depth = LockTracker::Depth::ByName;
    SweepSchedule m_schedule{m_session};
    NodeEventStore m_nodeEvents;
    std::atomic<Instant> m_rememberDue{};
    Recorder m_recorder{m_session};
    std::map<std::uint32_t, std::uint64_t>
        m_lastFinished;                           ///< By database, the number of the last that was published.
    std::deque<std::pair<Instant, Load>> m_loads; ///< At recent moments, because sweeps come in bursts.

    PacedTask m_statistics{m_session, PacedTask::Part::Figures};
    PacedTask m_sweeps{m_session, PacedTask::Part::Sweeps};
    PacedTask m_polls{m_session, PacedTask::Part::LockPolls};
    PacedTask m_watchListReads{m_session, PacedTask::Part::Figures};
    PacedTask m_events{m_session, PacedTask::Part::Unpaced};
    PacedTask m_saves{m_session, PacedTask::Part::Unpaced};

    Listening m_listening;

    mutable std::mutex m_mutex; ///< Never held across I/O.
    std::shared_ptr<const CacheSnapshot> m_snapshot;
    OpenFindings m_open;
    Alarm m_alarm;
    std::stop_source m_hasNews; ///< Wakes startListening().
    EpisodeTracker m_episodes;
    bool m_isOneOff = false;
    std::set<std::uint32_t> m_databases{m_session.database()};
    std::optional<Error> m_whyNotRemembered;
    std::optional<Error> m_whyNotRecorded;
    /// Their sweeps and forecasts. These are published by the next poll, which shows the locks that they have
    /// led to.
    DatabaseSnapshots m_swept;
};

} // namespace herdlock::ops
