#include "ui/overview/health_monitor.h"

namespace herdlock::ui {

HealthMonitor::HealthMonitor(std::shared_ptr<ops::Session> session, const ServerMonitor& server,
                             const LockMonitor& locks, const WatchMonitor& watches)
    : m_session(std::move(session)), m_locks(locks), m_watches(watches), m_history(m_session->profile().url) {
    connect(&server, &ServerMonitor::measured, this, &HealthMonitor::record);
    connect(&locks, &LockMonitor::updated, this, &HealthMonitor::examine);
}

void HealthMonitor::record(const Result<ServerInfo>& server) {
    const auto& locks = m_locks.board()->snapshot().locks;
    const auto& sweep = m_locks.lastSweep();
    const bool known = server && ((sweep && sweep->summary && m_locks.unreadable().empty()) || !locks.empty());
    m_history.add(server, known ? std::optional(ops::countVerdicts(locks)) : std::nullopt, *m_session->clock());
    examine();
}

void HealthMonitor::examine() {
    const auto& sweep = m_locks.lastSweep();
    const Instant now = m_session->clock()->now();
    QStringList brokenFiles = m_session->lockNames().brokenFiles();
    if (const auto& problem = m_watches.problem()) {
        brokenFiles += ops::shown(*problem);
    }
    m_findings = ops::findingsOf({m_history, m_locks.board()->snapshot(), now,
                                  sweep ? std::optional(sweep->summary) : std::nullopt,
                                  m_locks.forecast().value_or(nullptr), m_watches.keys(), brokenFiles,
                                  m_session->masks(), m_locks.unreadable()});
    if (const auto news = m_alarm.newsAmong(m_findings, now); !news.empty()) {
        emit alarmed(news);
    }
    emit updated();
}

} // namespace herdlock::ui
