#include "ui/keys/watch_monitor.h"

namespace herdlock::ui {

WatchMonitor::WatchMonitor(std::shared_ptr<ops::Session> session, QThreadPool& pool)
    : m_session(std::move(session)), m_pool(pool), m_poller(pool) {
    m_next.setSingleShot(true);
    m_next.callOnTimeout(this, &WatchMonitor::poll);
    poll();
}

bool WatchMonitor::isWatched(std::string_view key) const {
    return std::ranges::count(m_keys, key, &ops::WatchedKey::name) != 0;
}

void WatchMonitor::setWatched(const std::string& key, bool watched) {
    // A runner of its own, so that a second change does not supersede the first.
    auto* writer = new JobRunner(m_pool, this);
    writer->run([session = m_session, key, watched](
                    Job&) { return watched ? startWatching(*session, key) : session->watchList().remove(key); },
                [this, writer](const Result<void>& saved) {
                    writer->deleteLater();
                    saved ? poll() : emit refused(ops::shown(saved.error()));
                });
}

// The list is read each time, because another window may have changed it.
void WatchMonitor::poll() {
    m_next.stop();
    const auto work = [session = m_session](Job&) {
        return session->watchList().keys().map(
            [&](const std::vector<std::string>& keys) { return lookAtWatched(*session, keys); });
    };
    m_poller.run(work, [this](Result<std::vector<ops::WatchedKey>> keys) {
        m_problem = keys ? std::nullopt : std::optional(keys.error());
        m_keys = std::move(keys).value_or(std::vector<ops::WatchedKey>());
        m_next.start(1s);
        emit updated();
    });
}

} // namespace herdlock::ui
