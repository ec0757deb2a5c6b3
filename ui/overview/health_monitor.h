#pragma once

#include "ops/health/alarm.h"
#include "ui/connections/server_monitor.h"
#include "ui/keys/watch_monitor.h"
#include "ui/locks/lock_monitor.h"

namespace herdlock::ui {

/// Keeps the history and the findings of a connection, from what the other monitors see. It sends nothing
/// itself.
class HealthMonitor : public QObject {
    Q_OBJECT

public:
    HealthMonitor(std::shared_ptr<ops::Session> session, const ServerMonitor& server, const LockMonitor& locks,
                  const WatchMonitor& watches);

    [[nodiscard]] const ops::HealthHistory& history() const { return m_history; }
    [[nodiscard]] const std::vector<ops::Finding>& findings() const { return m_findings; }
    /// Until then, no finding is no good news.
    [[nodiscard]] bool hasSeenAll() const { return !m_history.nodes().empty() && m_locks.lastSweep(); }

signals:
    void updated();
    /// Critical findings that are new, each told once.
    void alarmed(const std::vector<herdlock::ops::Finding>& news);

private:
    void record(const Result<ServerInfo>& server);
    void examine();

    std::shared_ptr<ops::Session> m_session;
    const LockMonitor& m_locks;
    const WatchMonitor& m_watches;
    ops::HealthHistory m_history;
    ops::Alarm m_alarm;
    std::vector<ops::Finding> m_findings;
};

} // namespace herdlock::ui
