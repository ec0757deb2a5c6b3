#pragma once

#include "ops/session.h"
#include "ui/common/job_runner.h"

#include <QTimer>

namespace herdlock::ui {

/// The locks at one moment, for every page that shows some. Immutable.
class LockBoard {
public:
    LockBoard() = default;
    explicit LockBoard(ops::LockSnapshot snapshot);
    Q_DISABLE_COPY_MOVE(LockBoard)

    [[nodiscard]] const ops::LockSnapshot& snapshot() const { return m_snapshot; }
    /// Null if there is none.
    [[nodiscard]] const ops::LockReport* named(std::string_view lock) const;
    [[nodiscard]] const ops::LockReport* guarding(std::string_view key) const;
    [[nodiscard]] int count(ops::Verdict verdict) const;

private:
    using Index = std::unordered_map<std::string_view, const ops::LockReport*>;

    ops::LockSnapshot m_snapshot;
    Index m_byName;
    Index m_byKey;
};

/// Sweeps for new locks and checks the known ones, for as long as a connection is open.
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
    [[nodiscard]] Millis pollInterval() const { return m_nextPoll.intervalAsDuration(); }

    void refresh();
    /// Follows this lock even where no sweep finds it, and closely enough for it to be released.
    void follow(const std::string& lock);

signals:
    void updated();

private:
    void sweep();
    void poll();

    std::shared_ptr<ops::Session> m_session;
    std::shared_ptr<const LockBoard> m_board = std::make_shared<LockBoard>();
    std::vector<Error> m_unreadable;
    std::optional<Sweep> m_swept;
    std::optional<Sweep> m_reflected;
    JobRunner m_sweeper;
    JobRunner m_poller;
    JobRunner m_follower;
    QTimer m_nextSweep;
    QTimer m_nextPoll;
};

} // namespace herdlock::ui
