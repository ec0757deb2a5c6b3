#include "ui/connections/server_monitor.h"

namespace herdlock::ui {

QString describeServer(const ServerInfo& server, const Url& url) {
    QStringList parts{QString::fromStdString(server.product())};
    if (server.arrangement == Arrangement::Cluster) {
        parts += ServerMonitor::tr("cluster");
    } else if (server.arrangement == Arrangement::Sentinel) {
        parts += ServerMonitor::tr("primary %1").arg(QString::fromStdString(server.nodes.front().name));
    }
    if (const std::size_t nodes = server.nodes.size(); nodes > 1) {
        parts += ServerMonitor::tr("%1 of %2 nodes").arg(nodes - server.missingNodes().size()).arg(nodes);
    }
    if (!url.prefix.empty()) {
        parts += ServerMonitor::tr("prefix %1").arg(ops::shown(url.prefix));
    }
    parts += ServerMonitor::tr("%L1 ms").arg(
        std::max(std::chrono::duration<double, std::milli>(server.roundTrip()).count(), 0.1), 0, 'f', 1);
    return parts.join(" · ");
}

ServerMonitor::ServerMonitor(std::shared_ptr<ops::Session> session, QThreadPool& pool)
    : m_session(std::move(session)),
      m_counts{{m_session->clock()->now(), m_session->inspector().load()}},
      m_runner(pool) {
    m_next.setSingleShot(true);
    m_next.callOnTimeout(this, &ServerMonitor::measure);
    measure();
}

void ServerMonitor::measure() {
    m_runner.run([session = m_session](Job&) { return session->inspector().describe(); },
                 [this](const Result<ServerInfo>& server) {
                     const auto [then, sentThen] = m_counts.front();
                     const auto [now, sent] =
                         m_counts.emplace_back(m_session->clock()->now(), m_session->inspector().load());
                     if (now - then > 10s) {
                         m_counts.pop_front();
                     }
                     m_next.start(1s);
                     const auto span = std::max<std::chrono::duration<double>>(now - then, 1s);
                     emit measured(
                         server, {qRound(static_cast<double>(sent.commands - sentThen.commands) / span.count()),
                                  std::min((sent.busy - sentThen.busy) / span, 1.0)});
                 });
}

} // namespace herdlock::ui
