#include "ui/lab/experiment_view.h"

#include "base/files/save_file.h"
#include "ui/common/save_dialog.h"
#include "ui/lab/lab_report.h"

#include <QMenu>

namespace herdlock::ui {

ExperimentView::ExperimentView(ActivityList& activities, QThreadPool& pool, QAction* present, QAction* drill)
    : m_activities(activities), m_runner(pool), m_writer(pool) {
    createActions();
    m_side = buildSide(present, drill);
    m_stageBar = buildStageBar(present);
    auto* stage = new QVBoxLayout;
    stage->setSpacing(10);
    for (QWidget* part : std::initializer_list<QWidget*>{m_stageTitle, m_stageText, m_verdict, m_problem,
                                                         m_board, m_stageBar}) {
        stage->addWidget(part, part == m_board ? 1 : 0);
    }
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(20, 16, 20, 14);
    row->setSpacing(14);
    row->addWidget(m_side);
    row->addLayout(stage, 1);

    connect(m_lessons, &QComboBox::currentIndexChanged, this, &ExperimentView::showLesson);
    connect(m_knobs, &KnobPanel::changed, this, &ExperimentView::reset);
    showLesson();
}

void ExperimentView::createActions() {
    m_run->setObjectName("run");
    m_run->setShortcut(QKeySequence("Ctrl+G"));
    addAction(m_run);
    connect(m_run, &QAction::triggered, this, &ExperimentView::toggleRun);
    const std::array titles{tr("&Expire the key"), tr("&Kill the holder"), tr("S&tall the holder"),
                            tr("&Fail the origin"), tr("St&op the cache")};
    const std::array tips{tr("Removes every key at once."), tr("Kills whoever rebuilds now, or next."),
                          tr("Freezes whoever rebuilds now, or next, until its lease is over."),
                          tr("Every origin call fails, for one TTL."),
                          tr("Kills the server, which is back in 3 s, empty.")};
    for (const lab::Trouble trouble : lab::allTroubles) {
        QAction* action =
            m_troubles.emplace_back(new QAction(titles.at(static_cast<std::size_t>(trouble)), this));
        action->setObjectName(nameOf(trouble));
        action->setToolTip(tips.at(static_cast<std::size_t>(trouble)));
        connect(action, &QAction::triggered, this, [this, trouble] { m_experiment->make(trouble); });
    }
    // These are the keys of a presenter's remote.
    for (const auto& [title, key, step] :
         {std::tuple(tr("Previous"), Qt::Key_PageUp, -1), {tr("Next"), Qt::Key_PageDown, 1}}) {
        m_turns += addAction(title, key, this,
                             [this, by = step] { m_lessons->setCurrentIndex(m_lessons->currentIndex() + by); });
    }
}

QWidget* ExperimentView::buildSide(QAction* present, QAction* drill) {
    for (const lab::Lesson& each : lab::Lesson::all()) {
        m_lessons->addItem(QString("%1. %2").arg(m_lessons->count() + 1).arg(each.title));
    }
    m_lessons->addItem(tr("Your own experiment"));
    m_lessons->setObjectName("lessons");
    m_lessons->setAccessibleName(tr("Lesson"));
    m_lessons->setProperty("look", "picker");

    auto* troubles = new QVBoxLayout(m_troublePanel);
    troubles->setContentsMargins({});
    troubles->addWidget(new Label(tr("Make trouble"), "section"));
    for (QAction* action : std::as_const(m_troubles)) {
        troubles->addWidget(buttonFor(action));
    }
    auto* body = new QVBoxLayout;
    body->setContentsMargins(18, 0, 16, 0);
    body->setSpacing(12);
    for (QWidget* part : std::initializer_list<QWidget*>{m_watch, m_troublePanel, m_knobs}) {
        body->addWidget(part);
    }
    body->addStretch();

    auto* formats = new QMenu(m_export);
    formats->addAction(tr("A &report with the charts (HTML)…"), this,
                       [this] { exportAs("html", std::bind_front(labReportOf, m_board->frame(), lesson())); });
    formats->addAction(tr("Every &sample (CSV)…"), this,
                       [this] { exportAs("csv", std::bind_front(&lab::Frame::csv, m_board->frame())); });
    m_export->setMenu(formats);
    auto* buttons = new QGridLayout;
    buttons->setContentsMargins(18, 4, 18, 0);
    QPushButton* run = buttonFor(m_run, "primary");
    buttons->addWidget(run, 0, 0, 1, 3);
    buttons->addWidget(buttonFor(present), 1, 0);
    buttons->addWidget(m_export, 1, 1);
    buttons->addWidget(buttonFor(drill), 1, 2);
    setFocusProxy(run);

    QFrame* side = newFrame("card");
    side->setFixedWidth(312);
    auto* picker = new QHBoxLayout;
    picker->setContentsMargins(12, 0, 8, 0);
    picker->addWidget(m_lessons);
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins(0, 10, 0, 16);
    column->addLayout(picker);
    m_scroller = scrolling(body);
    column->addWidget(m_scroller, 1);
    column->addLayout(buttons);
    return side;
}

QWidget* ExperimentView::buildStageBar(QAction* present) {
    auto* bar = new QWidget;
    // Or the window would grow to hold both it and the side panel, as one takes the other's place.
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins({});
    row->addWidget(buttonFor(m_run, "primary"));
    for (const QList<QAction*>& group : {m_troubles, m_turns + QList{present}}) {
        std::ranges::for_each(group, [row](QAction* action) { row->addWidget(buttonFor(action)); });
        row->addStretch(group == m_troubles ? 1 : 0);
    }
    return bar;
}

const lab::Lesson* ExperimentView::lesson() const {
    const auto place = static_cast<std::size_t>(m_lessons->currentIndex());
    return place < lab::Lesson::all().size() ? &lab::Lesson::all()[place] : nullptr;
}

void ExperimentView::showLesson() {
    const lab::Lesson* chosen = lesson();
    m_watch->display(chosen == nullptr ? tr("Up to four strategies of your choice get the same requests.")
                                       : chosen->watch);
    m_knobs->setSetup(chosen == nullptr ? lab::Setup() : chosen->setup, chosen == nullptr);
}

void ExperimentView::reset() {
    m_runner.drop();
    m_experiment.reset();
    m_conclusion.clear();
    const auto sound = m_knobs->setup().check();
    m_problem->say(Tone::Bad, sound ? QString() : ops::displayText(sound.error()));
    m_board->setFrame(lab::Frame::of(m_knobs->setup()));
    showState();
}

void ExperimentView::startIfIdle() {
    if (!m_experiment && !m_board->frame().over) {
        toggleRun();
    }
}

void ExperimentView::toggleRun() {
    if (m_experiment) {
        stop();
        return;
    }
    reset();
    m_activities.dismissFinished();
    m_scroller->ensureVisible(0, 0);
    m_experiment = std::make_shared<lab::Experiment>(m_knobs->setup());
    const auto work = [this, experiment = m_experiment](Job& job) {
        const auto watch = [&](const lab::Frame& frame) {
            job.post([this, frame] {
                m_board->setFrame(frame);
                m_problem->say(Tone::Warning, frame.strain());
                emit statusChanged();
            });
        };
        return experiment->run(watch, job.stopToken());
    };
    m_runner.run(work, std::bind_front(&ExperimentView::conclude, this));
    showState();
}

void ExperimentView::conclude(const Result<lab::Frame>& frame) {
    m_experiment.reset();
    if (frame) {
        m_board->setFrame(*frame);
        m_conclusion = lesson() == nullptr ? QString() : lesson()->conclusionOf(*frame);
    }
    m_problem->say(frame ? Tone::Warning : Tone::Bad,
                   frame ? frame->strain() : ops::displayText(frame.error()));
    showState();
}

void ExperimentView::setPresenting(bool presenting) {
    m_presenting = presenting;
    m_activities.dismissFinished();
    m_board->setMagnified(presenting);
    showState();
}

void ExperimentView::showState() {
    const bool running = m_experiment != nullptr;
    m_run->setText(running ? tr("Stop") : tr("Start"));
    std::ranges::for_each(m_troubles, [running](QAction* action) { action->setEnabled(running); });
    m_turns.front()->setEnabled(m_presenting && m_lessons->currentIndex() > 0);
    m_turns.back()->setEnabled(m_presenting && m_lessons->currentIndex() + 1 < m_lessons->count());
    m_troublePanel->setVisible(running);
    m_knobs->setEnabled(!running);
    m_export->setEnabled(!running && m_board->frame().elapsed > 0ms);

    const bool borneOut = !m_conclusion.isEmpty() && lesson()->isBorneOutBy(m_board->frame());
    m_verdict->say(borneOut ? Tone::Accent : Tone::Muted, m_presenting ? QString() : m_conclusion);
    m_stageTitle->display(m_lessons->currentText());
    m_stageText->display(m_conclusion.isEmpty() ? m_watch->text() : m_conclusion);
    for (QWidget* part : std::initializer_list<QWidget*>{m_stageTitle, m_stageText, m_stageBar}) {
        part->setVisible(m_presenting);
    }
    m_side->setHidden(m_presenting);
    emit statusChanged();
}

QString ExperimentView::status() const {
    const lab::Frame& frame = m_board->frame();
    if (frame.elapsed == 0ms) {
        return m_experiment ? tr("Starting a private %1 and the clients…").arg(lab::titleOf(backend()))
                            : tr("Nothing is running.");
    }
    return (m_experiment ? tr("Running for %1 s of %2 on a private %3 server")
                         : tr("Ran for %1 s of %2 on a private %3 server, which has been stopped"))
        .arg(frame.elapsed / 1s)
        .arg(frame.setup.duration / 1s)
        .arg(lab::titleOf(backend()));
}

void ExperimentView::exportAs(const QString& suffix, const std::function<QByteArray()>& render) {
    askWhereToSave(this, "stampede." + suffix, [this, render](const QString& path) {
        m_writer.run([path, render](Job&) { return ops::saveFile(path, render()); },
                     [this, path](const Result<void>& saved) {
                         m_activities.notify(saved ? Tone::Good : Tone::Bad,
                                             saved ? tr("Saved %1.").arg(path)
                                                   : ops::displayText(saved.error()));
                     });
    });
}

} // namespace herdlock::ui
