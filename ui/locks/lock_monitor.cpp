#include "ui/locks/lock_monitor.h"

namespace herdlock::ui {

LockMonitor::LockMonitor(std::shared_ptr<ops::Session> session, QThreadPool& pool)
    : m_session(std::move(session)), m_sweeper(pool), m_poller(pool), m_follower(pool), m_listener(pool) {
    connect(&m_sweeps, &Chore::due, this, &LockMonitor::sweep);
    connect(&m_polls, &Chore::due, this, &LockMonitor::poll);
    m_nextListen.setSingleShot(true);
    m_nextListen.callOnTimeout(this, &LockMonitor::listen);
    m_deafness = tr("No keyspace notification has come yet.");
    sweep();
    listen();
    m_polls.begin();
    m_polls.end(1s);
}

void LockMonitor::setDepth(ops::LockTracker::Depth depth) {
    m_depth = depth;
    sweep();
}

void LockMonitor::refresh() {
    m_forecastDue = {};
    if (!m_listener.isBusy()) {
        listen();
    }
    poll();
    // A sweep that is under way is nearer its end than a new one.
    if (!m_sweeper.isBusy()) {
        sweep();
    }
}

void LockMonitor::setGivingWay(bool givingWay) {
    m_isGivingWay = givingWay && m_session->inspector().listsInTurns();
    if (m_isGivingWay && m_sweeper.isBusy()) {
        m_sweeper.drop();
        m_forecastDue = {};
        m_owesSweep = true;
    } else if (m_owesSweep) {
        sweep();
    }
}

void LockMonitor::follow(const std::string& lock) {
    m_follower.run(
        [session = m_session, lock](const Job& job) {
            return session->locks()
                .look(session->unmasked(lock, job.stopToken()).value_or(lock))
                .value_or(std::nullopt)
                .has_value();
        },
        [this](bool exists) {
            if (exists) {
                poll();
            }
        });
}

void LockMonitor::sweep() {
    m_owesSweep = m_isGivingWay;
    if (m_isGivingWay) {
        return;
    }
    m_sweeps.begin();
    const Instant started = m_session->clock()->now();
    const bool forecasting = started >= m_forecastDue;
    m_forecastDue = forecasting ? started + 15s : m_forecastDue;
    const auto work = [session = m_session, depth = m_depth, forecasting](const Job& job) {
        session->recipes().reload();
        session->conventions().reload();
        return forecasting ? ops::Survey::take(*session, depth, job.stopToken())
                           : ops::Survey{session->locks().sweep(depth, job.stopToken())};
    };
    m_sweeper.run(work, [this, forecasting](ops::Survey survey) {
        auto& [summary, forecast] = survey;
        if (forecasting) {
            m_forecastDue = forecast ? m_forecastDue : Instant();
            m_forecast = std::move(forecast);
        }
        m_sweeps.end(!summary && summary.error().code == ErrorCode::Forbidden ? 30s : 1s);
        if (!std::exchange(m_swept, Sweep{std::move(summary), m_session->clock()->now()})) {
            poll();
        }
    });
}

void LockMonitor::listen() {
    m_nextListen.stop();
    const auto work = [this, session = m_session](Job& job) {
        return session->locks().listen([&] { job.post([this] { m_deafness.reset(); }); }, job.stopToken());
    };
    m_listener.run(work, [this](const Result<void>& ended) {
        m_deafness = ended ? tr("No keyspace notification has come yet.") : ops::shown(ended.error());
        const bool isPassing = ended || ended.error().code == ErrorCode::Unreachable;
        m_nextListen.start(isPassing ? 1s : 60s);
    });
}

void LockMonitor::poll() {
    m_polls.begin();
    const auto work = [session = m_session](const Job& job) {
        return job.shareLarge(std::make_unique<LockBoard>(session->locks().poll()));
    };
    m_poller.run(work, [this, swept = m_swept](std::shared_ptr<const LockBoard> board) {
        m_unreadable = board->snapshot().unreadable;
        m_reflected = swept;
        // In an outage the last known locks say more than an empty list.
        if (std::ranges::count(m_unreadable, ErrorCode::Unreachable, &Error::code) == 0 ||
            !board->snapshot().locks.empty()) {
            m_board = std::move(board);
        }
        m_polls.end(1s);
        emit updated();
    });
}

} // namespace herdlock::ui
