#include "ui/lab/experiment_view.h"

#include "base/files/save_file.h"
#include "ui/common/save_dialog.h"
#include "ui/lab/lab_report.h"
#include "ui/lab/save_lesson_dialog.h"

#include <QMenu>

namespace herdlock::ui {

ExperimentView::ExperimentView(ops::Home home, ActivityList& activities, QThreadPool& pool, QAction* present)
    : m_home(std::move(home)), m_activities(activities), m_pool(pool), m_runner(pool), m_writer(pool) {
    createActions();
    m_side = buildSide(present);
    m_stageBar = buildStageBar(present);
    auto* stage = new QVBoxLayout;
    stage->setSpacing(8);
    auto* heading = new QHBoxLayout;
    heading->setSpacing(24);
    m_stageTitle->setWordWrap(false);
    heading->addWidget(m_stageTitle);
    heading->addWidget(m_stageQuestion, 1);
    stage->addLayout(heading);
    for (QWidget* part :
         std::initializer_list<QWidget*>{m_stageText, m_verdict, m_problem, m_viewer, m_stageBar}) {
        stage->addWidget(part, part == m_viewer ? 1 : 0);
    }
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(20, 16, 20, 14);
    row->setSpacing(14);
    row->addWidget(m_side);
    row->addLayout(stage, 1);

    connect(m_lessons, &LessonPicker::picked, this, &ExperimentView::showLesson);
    connect(m_lessons, &LessonPicker::refused, this,
            [this](const QString& why) { m_activities.notify(Tone::Warning, why); });
    connect(m_knobs, &KnobPanel::changed, this, &ExperimentView::reset);
    showLesson();
}

void ExperimentView::showEvent(QShowEvent* /*event*/) {
    m_lessons->reload();
}

void ExperimentView::createActions() {
    m_run->setObjectName("run");
    m_run->setShortcut(QKeySequence("Ctrl+G"));
    addAction(m_run);
    connect(m_run, &QAction::triggered, this, &ExperimentView::toggleRun);
    const std::array titles{tr("&Expire the key"), tr("&Kill the holder"), tr("S&tall the holder"),
                            tr("&Fail the database"), tr("St&op the cache")};
    const std::array tips{tr("Removes every key at once."), tr("Kills whoever rebuilds now, or next."),
                          tr("Freezes whoever rebuilds now, or next, until its lease is over."),
                          tr("Every database call fails, for one TTL."),
                          tr("Kills the server, which is back in 3 s, empty.")};
    for (const lab::Trouble trouble : lab::allTroubles) {
        QAction* action =
            m_troubles.emplace_back(new QAction(titles.at(static_cast<std::size_t>(trouble)), this));
        action->setObjectName(nameOf(trouble));
        action->setToolTip(tips.at(static_cast<std::size_t>(trouble)));
        connect(action, &QAction::triggered, this, [this, trouble] {
            m_experiment->make(trouble);
            m_troubleMade.push_back({frame().elapsed, trouble});
        });
    }
    // These are the keys of a presenter's remote.
    for (const auto& [title, key, step] :
         {std::tuple(tr("Previous"), Qt::Key_PageUp, -1), {tr("Next"), Qt::Key_PageDown, 1}}) {
        m_turns += addAction(title, key, this,
                             [this, by = step] { m_lessons->setCurrentIndex(m_lessons->currentIndex() + by); });
    }
}

QWidget* ExperimentView::buildSide(QAction* present) {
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
                       [this] { exportAs("html", std::bind_front(labReportOf, frame(), m_lesson)); });
    formats->addAction(tr("Every &sample (CSV)…"), this,
                       [this] { exportAs("csv", std::bind_front(&lab::Frame::csv, frame())); });
    m_export->setMenu(formats);
    auto* buttons = new QGridLayout;
    buttons->setContentsMargins(18, 4, 18, 0);
    QPushButton* run = buttonFor(m_run, "primary");
    buttons->addWidget(run, 0, 0, 1, 3);
    buttons->addWidget(buttonFor(present), 1, 0);
    buttons->addWidget(m_export, 1, 1);
    QPushButton* save = newButton(tr("Save…"), "saveLesson");
    save->setToolTip(tr("Save these lanes and settings as a lesson of your own"));
    connect(save, &QPushButton::clicked, this, &ExperimentView::saveAsLesson);
    buttons->addWidget(save, 1, 2);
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

void ExperimentView::showLesson() {
    m_lesson = m_lessons->lesson();
    m_watch->display(m_lesson ? m_lesson->watch
                              : tr("Up to four strategies of your choice get the same requests."));
    m_viewer->board().setLeads(leads());
    m_knobs->setSetup(m_lesson.value_or(lab::Lesson()).setup, !m_lesson);
}

void ExperimentView::reset() {
    m_runner.drop();
    m_experiment.reset();
    m_troubleMade.clear();
    const auto sound = m_knobs->setup().check();
    m_problem->say(Tone::Bad, sound ? QString() : ops::displayText(sound.error()));
    m_viewer->setFrame(lab::Frame::of(m_knobs->setup()));
    showState();
}

void ExperimentView::startIfIdle() {
    if (!m_experiment && !frame().over) {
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
                m_viewer->setFrame(frame);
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
        m_viewer->setFrame(*frame);
    } else {
        m_viewer->setFrame(lab::Frame::of(m_knobs->setup()));
    }
    m_problem->say(frame ? Tone::Warning : Tone::Bad,
                   frame ? frame->strain() : ops::displayText(frame.error()));
    showState();
}

void ExperimentView::setPresenting(bool presenting) {
    m_presenting = presenting;
    m_activities.dismissFinished();
    m_viewer->board().setMagnified(presenting);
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
    m_export->setEnabled(!running && frame().elapsed > 0ms);

    // A question comes before the run, and its answer after.
    const bool isAnswered = m_lesson && frame().over;
    const QString question = m_lesson ? m_lesson->question : QString();
    const QString told = isAnswered ? (question + "\n" + m_lesson->conclusionOf(frame())).trimmed() : question;
    m_verdict->say(isAnswered && !m_lesson->isBorneOutBy(frame()) ? Tone::Muted : Tone::Accent,
                   m_presenting ? QString() : told);
    m_stageTitle->display(m_lessons->currentText());
    m_stageQuestion->display(isAnswered ? question : QString());
    m_stageText->display(isAnswered ? m_lesson->answerFor(frame()) : question);
    for (QWidget* part :
         std::initializer_list<QWidget*>{m_stageTitle, m_stageQuestion, m_stageText, m_stageBar}) {
        part->setVisible(m_presenting);
    }
    m_side->setHidden(m_presenting);
    emit statusChanged();
}

QString ExperimentView::status() const {
    if (frame().elapsed == 0ms) {
        return m_experiment ? tr("Starting a private %1 and the clients…").arg(lab::titleOf(backend()))
                            : tr("Nothing is running.");
    }
    return (m_experiment ? tr("Running for %1 s of %2 on a private %3 server")
                         : tr("Ran for %1 s of %2 on a private %3 server, which has been stopped"))
        .arg(frame().elapsed / 1s)
        .arg(frame().setup.duration / 1s)
        .arg(lab::titleOf(backend()));
}

void ExperimentView::saveAsLesson() {
    lab::Setup setup = m_knobs->setup();
    std::ranges::copy(m_troubleMade, std::back_inserter(setup.script));
    std::ranges::stable_sort(setup.script, {}, &lab::ScheduledTrouble::at);
    auto* dialog = new SaveLessonDialog(setup, leads(), m_home, m_pool, this);
    connect(dialog, &SaveLessonDialog::saved, this, [this](const QString& path) {
        m_activities.notify(Tone::Good, tr("Saved %1. It is now in the list of lessons.").arg(path));
        m_lessons->reload();
    });
    dialog->open();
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
