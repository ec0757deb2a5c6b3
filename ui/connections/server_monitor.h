#pragma once

#include "ops/session.h"
#include "ui/common/job_runner.h"

#include <QTimer>

#include <deque>

namespace herdlock::ui {

/// "Redis 7.0.15 · 0.4 ms"
QString describeServer(const ServerInfo& server, const Url& url);

/// Over the last few seconds.
struct LoadRate {
    int commandsPerSecond;
    double coreShare; ///< Of the busiest node.
};

/// Asks whether the server is there, for as long as a connection is open, and measures our load on it.
class ServerMonitor : public QObject {
    Q_OBJECT

public:
    ServerMonitor(std::shared_ptr<ops::Session> session, QThreadPool& pool);

signals:
    void measured(const herdlock::Result<herdlock::ServerInfo>& server, herdlock::ui::LoadRate load);

private:
    void measure();

    std::shared_ptr<ops::Session> m_session;
    /// Our load at recent moments. Sweeps come in bursts, so the rate spans several.
    std::deque<std::pair<Instant, Load>> m_counts;
    JobRunner m_runner;
    QTimer m_next;
};

} // namespace herdlock::ui
