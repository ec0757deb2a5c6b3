#pragma once

#include "actions/timeline/timeline.h"
#include "monitor/session/session.h"
#include "ui/common/job_runner.h"

#include <QTimer>
#include <QWidget>

namespace herdlock::ui {

/// Reads a cache's stored history for a page, again and again while that is showing.
class HistoryFeed : public QObject {
    Q_OBJECT

public:
    /// Gives the query for each reading, so that a span can move with the time.
    using Wanted = std::function<ops::HistoryQuery()>;

    HistoryFeed(std::shared_ptr<ops::Session> session, QThreadPool& pool, QWidget& page, Wanted wanted);

    /// Drops a reading that is under way.
    void reload();

signals:
    void read(const herdlock::Result<std::shared_ptr<const herdlock::ops::ShownTimeline>>& timeline);

private:
    std::shared_ptr<ops::Session> m_session;
    Wanted m_wanted;
    JobRunner m_reader;
    QTimer m_ticker;
};

} // namespace herdlock::ui
