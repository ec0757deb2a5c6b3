#include "ui/lab/lab_page.h"

#include <QShortcut>

namespace herdlock::ui {

namespace {

/// Ending a drill waits for its threads and its server, which the last owner may not do if it is the GUI
/// thread.
std::shared_ptr<lab::Drill> endingOn(QThreadPool& pool, const std::shared_ptr<lab::Drill>& drill) {
    return {drill.get(),
            [&pool, owned = drill](lab::Drill*) mutable { pool.start([last = std::move(owned)] {}); }};
}

} // namespace

LabPage::LabPage(ActivityList& activities, QThreadPool& pool) : m_activities(activities), m_pool(pool) {
    setObjectName("lab");
    m_present->setObjectName("present");
    m_present->setToolTip(tr("Full screen, in large type (F11)"));
    m_present->setCheckable(true);
    m_present->setShortcut(Qt::Key_F11);
    m_startDrill->setObjectName("drill");
    m_startDrill->setToolTip(tr("Find and repair a stuck lock, on the real Locks page"));
    m_experiment = new ExperimentView(activities, pool, m_present, m_startDrill);
    m_experiment->addAction(m_present);
    m_stack->addWidget(m_experiment);
    QFrame* header = buildHeader();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(header);
    column->addWidget(m_stack, 1);
    setFocusProxy(m_experiment);

    const auto showServer = [this] {
        m_server->setText(tr("%1 · private sandbox").arg(lab::titleOf(m_experiment->backend())));
    };
    showServer();
    connect(m_experiment, &ExperimentView::statusChanged, this, showServer);
    connect(m_experiment, &ExperimentView::statusChanged, this, &LabPage::statusChanged);
    connect(m_startDrill, &QAction::triggered, this, &LabPage::startDrill);
    connect(m_present, &QAction::toggled, this, [this, header](bool presenting) {
        m_present->setText(presenting ? tr("Leave") : tr("Present"));
        header->setHidden(presenting);
        m_experiment->setPresenting(presenting);
        emit presentingChanged();
    });
    new QShortcut(Qt::Key_Escape, this, this, &LabPage::stopPresenting);
}

void LabPage::greet() {
    if (m_drill == nullptr) {
        m_experiment->startIfIdle();
    }
}

QFrame* LabPage::buildHeader() {
    QFrame* header = newFrame("header");
    header->setFixedHeight(52);
    auto* mark = new Mark;
    mark->setTone(Tone::Good);
    auto* title = new Label(tr("Training lab"), "value");
    title->setWordWrap(false);
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(20, 0, 20, 0);
    row->setSpacing(11);
    row->addWidget(mark);
    row->addWidget(title);
    row->addSpacing(20);
    row->addWidget(m_server, 1);
    row->addWidget(new Badge({tr("SANDBOX"), Tone::Accent, false}));
    return header;
}

void LabPage::startDrill() {
    m_activities.dismissFinished();
    m_planter.run([backend = m_experiment->backend(),
                   seed = m_chance()](Job&) { return lab::Drill::start(backend, seed); },
                  [this](const Result<std::shared_ptr<lab::Drill>>& drill) {
                      if (drill) {
                          showDrill(new DrillView(endingOn(m_pool, *drill), m_activities, m_pool));
                      } else {
                          m_activities.notify(Tone::Bad, ops::displayText(drill.error()));
                      }
                  });
}

void LabPage::showDrill(DrillView* drill) {
    if (DrillView* old = std::exchange(m_drill, drill)) {
        m_stack->removeWidget(old);
        old->deleteLater();
    }
    if (drill != nullptr) {
        m_experiment->stop();
        m_stack->setCurrentIndex(m_stack->addWidget(drill));
        connect(&drill->page(), &Page::statusChanged, this, &LabPage::statusChanged);
        connect(drill, &DrillView::anotherRequested, this, &LabPage::startDrill);
        connect(drill, &DrillView::left, this, [this] {
            m_planter.drop();
            m_activities.dismissFinished();
            showDrill(nullptr);
        });
    }
    setFocusProxy(m_stack->currentWidget());
    setFocus();
    emit statusChanged();
}

} // namespace herdlock::ui
