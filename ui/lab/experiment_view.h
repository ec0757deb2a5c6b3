#pragma once

#include "training/lab/experiment.h"
#include "training/lab/lesson.h"
#include "ui/actions/activity_list.h"
#include "ui/common/job_runner.h"
#include "ui/lab/knob_panel.h"
#include "ui/lab/lane_board.h"

namespace herdlock::ui {

/// A lesson or a free experiment: its controls, its lanes, and its conclusion.
class ExperimentView : public QWidget {
    Q_OBJECT

public:
    /// `present` and `drill` get a button each.
    ExperimentView(ActivityList& activities, QThreadPool& pool, QAction* present, QAction* drill);

    [[nodiscard]] ServerKind backend() const { return m_knobs->setup().backend; }
    [[nodiscard]] QString status() const;
    /// Large type, and only the controls that a talk needs.
    void setPresenting(bool presenting);
    /// Unless there is a run on show.
    void startIfIdle();
    void stop() { m_runner.requestStop(); }

signals:
    void statusChanged();

private:
    /// Null in a free experiment.
    [[nodiscard]] const lab::Lesson* lesson() const;
    void createActions();
    QWidget* buildSide(QAction* present, QAction* drill);
    QWidget* buildStageBar(QAction* present);
    void showLesson();
    /// Ends a run, and discards it.
    void reset();
    void toggleRun();
    void conclude(const Result<lab::Frame>& frame);
    void showState();
    /// `render` runs on a worker.
    void exportAs(const QString& suffix, const std::function<QByteArray()>& render);

    ActivityList& m_activities;
    JobRunner m_runner;
    JobRunner m_writer;
    std::shared_ptr<lab::Experiment> m_experiment; ///< While it runs.
    bool m_presenting = false;
    QString m_conclusion;
    QAction* m_run = new QAction(this);
    QList<QAction*> m_troubles;
    QList<QAction*> m_turns; ///< To the previous and the next lesson.
    QComboBox* m_lessons = newChoiceBox();
    Label* m_watch = new Label({}, "muted");
    KnobPanel* m_knobs = new KnobPanel;
    QWidget* m_troublePanel = new QWidget;
    QPushButton* m_export = newButton(tr("Export"), "export");
    QWidget* m_side = nullptr;
    QScrollArea* m_scroller = nullptr;
    QWidget* m_stageBar = nullptr;
    Label* m_stageTitle = new Label({}, "figure");
    Label* m_stageText = new Label({}, "stage");
    Banner* m_verdict = new Banner;
    Banner* m_problem = new Banner;
    LaneBoard* m_board = new LaneBoard;
};

} // namespace herdlock::ui
