#pragma once

#include "ui/lab/drill_view.h"
#include "ui/lab/experiment_view.h"

#include <QRandomGenerator>
#include <QStackedWidget>

namespace herdlock::ui {

/// The stampede lab. It has no part in the window's connection, so nothing in it can reach a user's cache.
class LabPage : public QWidget {
    Q_OBJECT

public:
    LabPage(ActivityList& activities, QThreadPool& pool);

    [[nodiscard]] QString status() const {
        return m_drill == nullptr ? m_experiment->status() : m_drill->page().status();
    }
    /// Null unless a drill is on.
    [[nodiscard]] Page* drillPage() const { return m_drill == nullptr ? nullptr : &m_drill->page(); }
    [[nodiscard]] bool isPresenting() const { return m_present->isChecked(); }
    /// Starts the lesson, unless something is on show already.
    void greet();
    void stopPresenting() { m_present->setChecked(false); }

    /// Makes the series of drills repeatable.
    void seedDrills(std::uint32_t seed) { m_chance.seed(seed); }

signals:
    void statusChanged();
    void presentingChanged();

private:
    QFrame* buildHeader();
    void startDrill();
    void showDrill(DrillView* drill);

    ActivityList& m_activities;
    QThreadPool& m_pool;
    QRandomGenerator m_chance = QRandomGenerator::securelySeeded();
    JobRunner m_planter{m_pool};
    QAction* m_present = new QAction(tr("Present"), this);
    QAction* m_startDrill = new QAction(tr("Drill"), this);
    ElidedLabel* m_server = new ElidedLabel("muted");
    QStackedWidget* m_stack = new QStackedWidget;
    ExperimentView* m_experiment = nullptr;
    DrillView* m_drill = nullptr;
};

} // namespace herdlock::ui
