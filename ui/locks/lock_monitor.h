#pragma once

#include "ops/health/survey.h"
#include "ui/common/chore.h"
#include "ui/common/job_runner.h"
#include "ui/locks/lock_board.h"

#include <QTimer>

namespace herdlock::ui {

/// Sweeps for new locks and checks the known ones, for as long as a connection is open. Now and then a sweep
/// also gives an expiry forecast, so that this costs no pass of its own.
class LockMonitor : public QObject {
    Q_OBJECT

public:
    struct Sweep {
        Result<ScanSummary> summary;
        Instant finished;
    };

    LockMonitor(std::shared_ptr<ops::Session> session, QThreadPool& pool);

    [[nodiscard]] const std::shared_ptr<const LockBoard>& board() const { return m_board; }
    /// Nothing until the board reflects the first sweep.
    [[nodiscard]] const std::optional<Sweep>& lastSweep() const { return m_reflected; }
    /// Why known locks are missing from the board, or why it is an old one.
    [[nodiscard]] const std::vector<Error>& unreadable() const { return m_unreadable; }
    [[nodiscard]] Millis pollInterval() const { return m_polls.rest(); }

    /// Null before the first.
    [[nodiscard]] const Result<std::shared_ptr<const ops::ExpiryForecast>>& forecast() const {
        return m_forecast;
    }
    /// Why locks that are shorter than a sweep may be missed. Nothing while they are heard of.
    [[nodiscard]] const std::optional<QString>& deafness() const { return m_deafness; }

    void refresh();
    void setDepth(ops::LockTracker::Depth depth);
    /// For a scan that the operator is waiting for, and that would queue behind a sweep.
    void setGivingWay(bool givingWay);
    /// Follows this lock even where no sweep finds it, and closely enough for it to be released.
    void follow(const std::string& lock);

signals:
    void updated();

private:
    void sweep();
    void poll();
    void listen();

    std::shared_ptr<ops::Session> m_session;
    std::shared_ptr<const LockBoard> m_board = std::make_shared<LockBoard>();
    std::vector<Error> m_unreadable;
    std::optional<Sweep> m_swept;
    std::optional<Sweep> m_reflected;
    ops::LockTracker::Depth m_depth = ops::LockTracker::Depth::ByName;
    Result<std::shared_ptr<const ops::ExpiryForecast>> m_forecast;
    Instant m_forecastDue;
    std::optional<QString> m_deafness;
    bool m_isGivingWay = false;
    bool m_owesSweep = false;
    JobRunner m_sweeper;
    JobRunner m_poller;
    JobRunner m_follower;
    JobRunner m_listener;
    Chore m_sweeps{*m_session, Chore::Part::Sweeps};
    Chore m_polls{*m_session, Chore::Part::LockPolls};
    QTimer m_nextListen;
};

} // namespace herdlock::ui
