#pragma once

#include "actions/audit/obstacle.h"
#include "monitor/engine/cache_monitor.h"
#include "ui/common/job_runner.h"

namespace herdlock::ui {

/// Runs a CacheMonitor for as long as a connection is open, and brings its snapshots to the GUI thread.
class MonitorFeed : public QObject {
    Q_OBJECT

public:
    MonitorFeed(std::shared_ptr<ops::Session> session, QThreadPool& pool);

    [[nodiscard]] const std::shared_ptr<ops::Session>& session() const { return m_session; }
    /// Valid until the event loop runs again.
    [[nodiscard]] const ops::CacheSnapshot& snapshot() const { return *m_snapshot; }
    [[nodiscard]] QString obstacleTo(ops::Operation operation) const {
        return ops::obstacleTo(operation, session()->profile(), snapshot());
    }
    /// The same, to keep.
    [[nodiscard]] std::shared_ptr<const ops::CacheSnapshot> sharedSnapshot() const { return m_snapshot; }
    /// The snapshot's part for the database of this session.
    [[nodiscard]] const ops::DatabaseSnapshot& in(const ops::Session& session) const {
        return m_snapshot->in(session.database());
    }
    /// Its locks, to keep.
    [[nodiscard]] std::shared_ptr<const ops::LockIndex> locksIn(const ops::Session& session) const {
        return {m_snapshot, in(session).locks.get()};
    }

    void setInBackground(bool inBackground) { m_monitor->setInBackground(inBackground); }
    void refresh() { m_monitor->refresh(); }
    void setDepth(ops::LockTracker::Depth depth) { m_monitor->setDepth(depth); }
    void setSweepsYield(bool yields) { m_monitor->setSweepsYield(yields); }
    /// Follows this lock even where no sweep finds it, and closely enough for it to be released.
    void follow(std::uint32_t database, const std::string& lock);
    void setWatched(std::uint32_t database, const std::string& key, bool watched);

signals:
    // One of these three comes for each snapshot, and then updated().
    void serverRead();
    void locksRead();
    void watchedKeysRead();
    void updated();
    void watchRefused(const QString& why);

private:
    void take(std::shared_ptr<const ops::CacheSnapshot> snapshot);

    std::shared_ptr<ops::Session> m_session;
    QThreadPool& m_pool;
    std::shared_ptr<ops::CacheMonitor> m_monitor = std::make_shared<ops::CacheMonitor>(*m_session);
    std::shared_ptr<const ops::CacheSnapshot> m_snapshot = m_monitor->snapshot();
    JobRunner m_runner;
    JobRunner m_follower;
};

} // namespace herdlock::ui
