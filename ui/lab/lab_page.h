#pragma once

#include "training/drills/drill.h"
#include "ui/lab/experiment_view.h"
#include "ui/lab/grade_view.h"

#include <QRandomGenerator>
#include <QStackedWidget>

namespace herdlock::ui {

/// The stampede lab. It has no part in the window's connection, so nothing in it can reach a user's cache.
class LabPage : public QWidget {
    Q_OBJECT

public:
    LabPage(const ops::Home& home, ActivityList& activities, QThreadPool& pool);

    [[nodiscard]] QString status() const { return isGrading() ? m_grading->status() : m_experiment->status(); }
    [[nodiscard]] bool isPresenting() const { return m_present->isChecked(); }
    /// Starts the lesson, unless something is on show already.
    void greet();
    void stopPresenting() { m_present->setChecked(false); }
    /// Without a kind, each incident comes once before any comes again.
    void startDrill(std::optional<lab::IncidentKind> kind = {});

signals:
    void statusChanged();
    void presentingChanged();
    void drillStarted(const std::shared_ptr<herdlock::ops::lab::Drill>& drill);

private:
    [[nodiscard]] bool isGrading() const { return m_stack->currentWidget() == m_grading; }
    [[nodiscard]] ServerKind backend() const {
        return isGrading() ? m_grading->backend() : m_experiment->backend();
    }
    QFrame* buildHeader();
    void showState();

    ActivityList& m_activities;
    QThreadPool& m_pool;
    QRandomGenerator m_chance = QRandomGenerator::securelySeeded();
    std::vector<lab::IncidentKind> m_surprises;
    JobRunner m_planter{m_pool};
    QAction* m_present = new QAction(tr("Present"), this);
    Segments* m_parts =
        new Segments({{tr("Lessons"), "lessonsTab"}, {tr("Grade a client"), "gradingTab"}}, "tab");
    ElidedLabel* m_server = new ElidedLabel("muted");
    QStackedWidget* m_stack = new QStackedWidget;
    ExperimentView* m_experiment;
    GradeView* m_grading = new GradeView(m_pool);
};

} // namespace herdlock::ui
