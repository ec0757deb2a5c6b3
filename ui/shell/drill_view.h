#pragma once

#include "training/drills/drill.h"
#include "ui/shell/workspace.h"

namespace herdlock::ui {

/// Every page of the window on a drill's cache, under what the trainee has been told.
class DrillView : public QWidget {
    Q_OBJECT

public:
    DrillView(std::shared_ptr<ops::lab::Drill> drill, ActivityList& activities, QSettings& settings,
              QThreadPool& pool);
    ~DrillView() override;

    [[nodiscard]] Workspace& workspace() const { return *m_workspace; }

signals:
    void anotherRequested();
    void left();

private:
    void debrief();

    std::shared_ptr<ops::lab::Drill> m_drill;
    std::optional<ops::lab::Debrief> m_debrief; ///< As it was when the trainee was done.
    WarmRuns m_warmRuns;
    JobRunner m_reviewer;
    QPushButton* m_done = newButton(tr("I am done"), "done", "primary");
    Workspace* m_workspace;
};

} // namespace herdlock::ui
