#include "ui/locks/lock_monitor.h"

#include "ui/common/pace.h"

namespace herdlock::ui {

LockBoard::LockBoard(ops::LockSnapshot snapshot) : m_snapshot(std::move(snapshot)) {
    for (const ops::LockReport& lock : m_snapshot.locks) {
        m_byName[lock.name] = &lock;
        if (const auto& key = lock.identity().guards) {
            m_byKey[*key] = &lock;
        }
    }
}

const ops::LockReport* LockBoard::named(std::string_view lock) const {
    const auto found = m_byName.find(lock);
    return found == m_byName.end() ? nullptr : found->second;
}

const ops::LockReport* LockBoard::guarding(std::string_view key) const {
    const auto found = m_byKey.find(key);
    return found == m_byKey.end() ? nullptr : found->second;
}

int LockBoard::count(ops::Verdict verdict) const {
    return static_cast<int>(std::ranges::count(m_snapshot.locks, verdict, &ops::LockReport::verdict));
}

LockMonitor::LockMonitor(std::shared_ptr<ops::Session> session, QThreadPool& pool)
    : m_session(std::move(session)), m_sweeper(pool), m_poller(pool), m_follower(pool) {
    m_nextSweep.setSingleShot(true);
    m_nextSweep.callOnTimeout(this, &LockMonitor::sweep);
    m_nextPoll.setSingleShot(true);
    m_nextPoll.setInterval(1s);
    m_nextPoll.callOnTimeout(this, &LockMonitor::poll);
    sweep();
    m_nextPoll.start();
}

void LockMonitor::refresh() {
    poll();
    // A sweep that is under way is nearer its end than a new one.
    if (!m_sweeper.isBusy()) {
        sweep();
    }
}

void LockMonitor::follow(const std::string& lock) {
    m_follower.run([session = m_session,
                    lock](Job&) { return session->locks().look(lock).value_or(std::nullopt).has_value(); },
                   [this](bool exists) {
                       if (exists) {
                           poll();
                       }
                   });
}

void LockMonitor::sweep() {
    m_nextSweep.stop();
    const auto work = [session = m_session](const Job& job) {
        session->recipes().reload();
        return session->locks().sweep(ops::LockTracker::Depth::ByName, job.stopToken());
    };
    m_sweeper.run(work, [this, started = m_session->clock()->now()](Result<ScanSummary> summary) {
        // A timeout is no measure of the keyspace.
        const bool measured = summary && summary->missingNodes.empty();
        const Millis rest = restAfter(m_session->clock()->since(started), 1s);
        m_nextSweep.start(measured ? rest : std::min<Millis>(rest, summary ? 30s : 5s));
        if (!std::exchange(m_swept, Sweep{std::move(summary), m_session->clock()->now()})) {
            poll();
        }
    });
}

void LockMonitor::poll() {
    m_nextPoll.stop();
    const auto work = [session = m_session](Job&) {
        return std::make_shared<const LockBoard>(session->locks().poll());
    };
    m_poller.run(work, [this, swept = m_swept,
                        started = m_session->clock()->now()](std::shared_ptr<const LockBoard> board) {
        m_unreadable = board->snapshot().unreadable;
        m_reflected = swept;
        // In an outage the last known locks say more than an empty list.
        if (m_unreadable.empty() || !board->snapshot().locks.empty()) {
            m_board = std::move(board);
        }
        m_nextPoll.start(m_unreadable.empty()
                             ? std::min<Millis>(restAfter(m_session->clock()->since(started), 1s), 10s)
                             : 1s);
        emit updated();
    });
}

} // namespace herdlock::ui
