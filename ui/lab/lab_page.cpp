#include "ui/lab/lab_page.h"

#include <QMenu>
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

LabPage::LabPage(const ops::Home& home, ActivityList& activities, QThreadPool& pool)
    : m_activities(activities),
      m_pool(pool),
      m_experiment(new ExperimentView(home, activities, pool, m_present)) {
    setObjectName("lab");
    m_present->setObjectName("present");
    m_present->setToolTip(tr("Full screen, in large type (F11)"));
    m_present->setCheckable(true);
    m_present->setShortcut(Qt::Key_F11);
    m_experiment->addAction(m_present);
    m_stack->addWidget(m_experiment);
    m_stack->addWidget(m_grading);
    QFrame* header = buildHeader();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(header);
    column->addWidget(m_stack, 1);
    showState();

    connect(m_experiment, &ExperimentView::statusChanged, this, &LabPage::showState);
    connect(m_grading, &GradeView::statusChanged, this, &LabPage::showState);
    connect(m_parts, &Segments::changed, this, [this] {
        m_stack->setCurrentIndex(m_parts->chosen());
        showState();
    });
    connect(m_present, &QAction::toggled, this, [this, header](bool presenting) {
        m_present->setText(presenting ? tr("Leave") : tr("Present"));
        header->setHidden(presenting);
        m_experiment->setPresenting(presenting);
        emit presentingChanged();
    });
    new QShortcut(Qt::Key_Escape, this, this, &LabPage::stopPresenting);
}

void LabPage::greet() {
    if (!isGrading()) {
        m_experiment->startIfIdle();
    }
}

void LabPage::showState() {
    m_server->setText(tr("%1 · private sandbox").arg(lab::titleOf(backend())));
    setFocusProxy(m_stack->currentWidget());
    emit statusChanged();
}

QFrame* LabPage::buildHeader() {
    QFrame* header = newFrame("header");
    header->setFixedHeight(52);
    auto* mark = new Mark;
    mark->setTone(Tone::Good);
    auto* title = new Label(tr("Training lab"), "value");
    title->setWordWrap(false);
    QPushButton* drill = newButton(tr("Start a drill"), "drill");
    drill->setToolTip(tr("An incident on a private cache, with every page of the window"));
    drill->setMenu(new QMenu(drill));
    drill->menu()->addAction(tr("Surprise me"), this, [this] { startDrill(); });
    drill->menu()->addSeparator();
    for (const lab::IncidentKind kind : lab::allIncidents) {
        drill->menu()->addAction(titleOf(kind), this, [this, kind] { startDrill(kind); });
    }
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(20, 0, 20, 0);
    row->setSpacing(11);
    row->addWidget(mark);
    row->addWidget(title);
    row->addSpacing(20);
    row->addWidget(m_parts);
    row->addWidget(drill);
    row->addSpacing(10);
    row->addWidget(m_server, 1);
    row->addWidget(new Badge({tr("SANDBOX"), Tone::Accent, false}));
    return header;
}

void LabPage::startDrill(std::optional<lab::IncidentKind> kind) {
    // Its progress and its Undo would pass for the drill's.
    if (m_activities.isBusy()) {
        m_activities.notify(Tone::Warning, tr("A change is still running. Start the drill when it has ended."));
        return;
    }
    if (!kind) {
        if (m_surprises.empty()) {
            m_surprises.assign(lab::allIncidents.begin(), lab::allIncidents.end());
            std::ranges::shuffle(m_surprises, m_chance);
        }
        kind = m_surprises.back();
        m_surprises.pop_back();
    }
    m_experiment->stop();
    m_activities.dismissFinished();
    m_planter.run(
        [kind = *kind, backend = backend(), seed = m_chance(), &pool = m_pool](Job&) {
            return lab::Drill::start(kind, backend, seed).map(std::bind_front(endingOn, std::ref(pool)));
        },
        [this](const Result<std::shared_ptr<lab::Drill>>& drill) {
            if (drill) {
                emit drillStarted(*drill);
            } else {
                m_activities.notify(Tone::Bad, ops::displayText(drill.error()));
            }
        });
}

} // namespace herdlock::ui
