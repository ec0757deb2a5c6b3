#pragma once

#include "training/lab/experiment.h"
#include "ui/actions/activity_list.h"
#include "ui/common/job_runner.h"
#include "ui/lab/knob_panel.h"
#include "ui/lab/lesson_picker.h"
#include "ui/lab/run_viewer.h"

namespace herdlock::ui {

/// A lesson or a free experiment: its controls, its lanes, and its conclusion.
class ExperimentView : public QWidget {
    Q_OBJECT

public:
    /// `present` gets a button.
    ExperimentView(ops::Home home, ActivityList& activities, QThreadPool& pool, QAction* present);

    [[nodiscard]] ServerKind backend() const { return m_knobs->setup().backend; }
    [[nodiscard]] QString status() const;
    /// Large type, and only the controls that a talk needs.
    void setPresenting(bool presenting);
    /// Unless there is a run on show.
    void startIfIdle();
    void stop() { m_runner.requestStop(); }

signals:
    void statusChanged();

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] const lab::Frame& frame() const { return m_viewer->board().frame(); }
    [[nodiscard]] QStringList leads() const { return m_lesson.value_or(lab::Lesson()).leads; }
    void createActions();
    QWidget* buildSide(QAction* present);
    QWidget* buildStageBar(QAction* present);
    void showLesson();
    /// Ends a run, and discards it.
    void reset();
    void toggleRun();
    void conclude(const Result<lab::Frame>& frame);
    void showState();
    void saveAsLesson();
    /// `render` runs on a worker.
    void exportAs(const QString& suffix, const std::function<QByteArray()>& render);

    ops::Home m_home;
    ActivityList& m_activities;
    QThreadPool& m_pool;
    JobRunner m_runner;
    JobRunner m_writer;
    std::shared_ptr<lab::Experiment> m_experiment; ///< While it runs.
    bool m_presenting = false;
    std::optional<lab::Lesson> m_lesson;              ///< Nothing in a free experiment.
    std::vector<lab::ScheduledTrouble> m_troubleMade; ///< By hand, in the run on show.
    QAction* m_run = new QAction(this);
    QList<QAction*> m_troubles;
    QList<QAction*> m_turns; ///< To the previous and the next lesson.
    LessonPicker* m_lessons = new LessonPicker(m_home, m_pool);
    Label* m_watch = new Label({}, "muted");
    KnobPanel* m_knobs = new KnobPanel;
    QWidget* m_troublePanel = new QWidget;
    QPushButton* m_export = newButton(tr("Export"), "export");
    QWidget* m_side = nullptr;
    QScrollArea* m_scroller = nullptr;
    QWidget* m_stageBar = nullptr;
    Label* m_stageTitle = new Label({}, "figure");
    Label* m_stageQuestion = new Label({}, "muted"); ///< Once its answer has taken its place.
    Label* m_stageText = new Label({}, "stage");
    Banner* m_verdict = new Banner;
    Banner* m_problem = new Banner;
    RunViewer* m_viewer = new RunViewer;
};

} // namespace herdlock::ui
