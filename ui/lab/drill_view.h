#pragma once

#include "training/lab/drill.h"
#include "ui/locks/locks_page.h"

namespace herdlock::ui {

/// The real Locks page on a drill's cache, under a briefing that becomes the debrief.
class DrillView : public QWidget {
    Q_OBJECT

public:
    DrillView(std::shared_ptr<ops::lab::Drill> drill, ActivityList& activities, QThreadPool& pool);
    ~DrillView() override;

    [[nodiscard]] Page& page() const { return *m_page; }

signals:
    void anotherRequested();
    void left();

private:
    void review();
    void showDebrief(const ops::lab::Debrief& debrief);

    std::shared_ptr<ops::lab::Drill> m_drill;
    std::shared_ptr<ops::Session> m_session; ///< Shares in the drill, so that its server outlasts a repair.
    bool m_givenUp = false;
    MonitorFeed m_monitor;
    JobRunner m_reviewer;
    QTimer m_ticker;
    Banner* m_briefing = new Banner;
    QPushButton* m_giveUp = newButton(tr("Give up"), "giveUp");
    QPushButton* m_another = newButton(tr("Another drill"), "another");
    LocksPage* m_page;
};

} // namespace herdlock::ui
