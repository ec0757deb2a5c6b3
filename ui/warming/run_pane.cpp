#include "ui/warming/run_pane.h"

#include "ui/actions/outcome_look.h"

#include <QShortcut>

namespace herdlock::ui {
namespace {

constexpr int barSteps = 1000;

Pill stateOf(const ops::WarmProgress& progress, const std::optional<ops::Outcome>& ended) {
    if (ended) {
        return {ended->partlyDone ? RunPane::tr("Partly warmed") : inWords(ended->name()), toneOf(*ended)};
    }
    if (progress.paused) {
        return {progress.running == 0 ? RunPane::tr("Paused") : RunPane::tr("Pausing")};
    }
    return progress.rest > 0ms || progress.allowed < progress.cap
               ? Pill{RunPane::tr("Backing off"), Tone::Warning}
               : Pill{RunPane::tr("Running"), Tone::Accent};
}

} // namespace

RunPane::RunPane() : DetailPane({}, {}) {
    m_bar->setRange(0, barSteps);
    m_bar->setTextVisible(false);
    m_bar->setAccessibleName(tr("Progress"));
    auto* heading = new QHBoxLayout;
    heading->addWidget(m_title, 1);
    heading->addWidget(m_state);
    auto* selection = new QVBoxLayout(m_selection);
    selection->setContentsMargins({});
    selection->setSpacing(10);
    for (QWidget* part : std::initializer_list<QWidget*>{newFrame("rule"), m_key, m_keyState, m_message}) {
        selection->addWidget(part);
    }
    body().addLayout(heading);
    for (QWidget* part : std::initializer_list<QWidget*>{m_bar, m_verdict, m_facts, m_selection}) {
        body().addWidget(part);
    }
    body().addStretch();

    auto* buttons = new QHBoxLayout;
    for (const auto& [button, signal] : {std::pair(m_pause, &RunPane::pauseToggled),
                                         {m_cancel, &RunPane::cancelRequested},
                                         {m_retry, &RunPane::retryRequested},
                                         {m_newRun, &RunPane::newRunRequested}}) {
        buttons->addWidget(button);
        connect(button, &QPushButton::clicked, this, signal);
    }
    footer().addLayout(buttons);
    // A button's own shortcut would be lost each time its text changes.
    new QShortcut(QKeySequence("Ctrl+G"), m_retry, m_retry, &QPushButton::click);
    setFilled(true);
}

void RunPane::display(const ops::WarmRun& run, const std::optional<ops::Outcome>& ended,
                      const std::optional<WarmModel::Row>& selected) {
    const ops::WarmProgress progress = run.progress();
    const bool going = !ended && !progress.paused;
    const auto left = progress.timeLeft();
    m_title->display(tr("%L1 of %L2")
                         .arg(progress.toRebuild - progress.left - progress.count(ops::Ending::NotTried))
                         .arg(progress.toRebuild));
    m_state->setPill(stateOf(progress, ended));
    m_bar->setValue(qRound(progress.share() * barSteps));
    m_bar->setHidden(ended.has_value());
    m_verdict->display(ended ? ended->message : QString());
    m_verdict->setVisible(ended.has_value());
    m_facts->setFacts({{tr("Rate"), going ? progress.rate() : QString()},
                       {tr("Time left"), going && left ? ops::displayTtl(left) : QString()},
                       {tr("Load"), going ? progress.width() : QString()},
                       {tr("From"), run.plan()->from},
                       {tr("Plan"), run.plan()->summary()}});

    m_selection->setVisible(selected.has_value());
    if (selected) {
        m_key->display(selected->key);
        m_keyState->setPill(selected->state);
        m_message->display(selected->message);
    }

    m_pause->setText(progress.paused ? tr("Resume") : tr("Pause"));
    m_retry->setText(tr("Retry %1…").arg(ops::displayKeyCount(progress.problems())));
    m_pause->setVisible(!ended);
    m_cancel->setVisible(!ended);
    m_retry->setVisible(ended && progress.problems() > 0);
    m_newRun->setVisible(ended.has_value());
}

} // namespace herdlock::ui
