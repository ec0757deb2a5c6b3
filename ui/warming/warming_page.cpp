#include "ui/warming/warming_page.h"

#include "actions/warming/warm_forecast.h"

#include <QScrollBar>

namespace herdlock::ui {
namespace {

QStringList problemsOf(const ops::WarmPlan& plan) {
    QStringList problems = plan.warnings;
    if (const ops::Outcome* refusal = plan.firstRefusal()) {
        problems += WarmingPage::tr("%1 cannot be warmed. %2")
                        .arg(ops::displayKeyCount(plan.count(ops::Need::Unusable)), refusal->message);
    } else if (plan.count(ops::Need::NoRecipe) > 0) {
        problems += WarmingPage::tr("%1 cannot be warmed without a recipe. Add one on the Recipes page.")
                        .arg(ops::displayKeyCount(plan.count(ops::Need::NoRecipe)));
    } else if (plan.repeats + plan.rowsWithoutKey > 0) {
        problems += plan.summary();
    }
    return problems;
}

} // namespace

WarmingPage::WarmingPage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
                         std::optional<WarmTicket>& ticket, QThreadPool& pool, QWidget* parent)
    : ListPage("warming", tr("Filter keys (Ctrl+F)"), parent),
      m_session(std::move(session)),
      m_monitor(monitor),
      m_activities(activities),
      m_ticket(ticket),
      m_planner(pool),
      m_arranger(pool),
      m_keepWarm(new KeepWarmPanel(m_session, activities, pool)) {
    m_start->setObjectName("start");
    m_start->setShortcut(QKeySequence("Ctrl+G"));
    addAction(m_start);
    m_estimate->setObjectName("estimate");
    m_estimate->setToolTip(tr("Times each source for three keys, and stores nothing"));
    m_setup = new SetupPane(m_start, m_estimate);
    addAction(tr("Open a file…"), QKeySequence::Open, m_setup, &SetupPane::chooseFile);
    m_panes->addWidget(m_setup);
    m_panes->addWidget(m_runPane);
    m_problemsOnly->setCheckable(true);
    m_table->addCopyAction(tr("Copy name"), WarmModel::KeyField);
    assemble({m_table, m_panes, m_figures, m_problemsOnly, m_keepWarm, false});

    m_typing.setSingleShot(true);
    m_typing.setInterval(300ms);
    m_typing.callOnTimeout(this, &WarmingPage::replan);
    m_ticker.setInterval(250ms);
    m_ticker.callOnTimeout(this, &WarmingPage::tick);
    connect(m_setup, &SetupPane::changed, this, [this] {
        leaveRun();
        m_planner.drop();
        m_typing.start();
    });
    connect(&monitor, &MonitorFeed::serverRead, this, &WarmingPage::showState);
    // The notice of a run's end must not stand under figures that say it is going on.
    connect(&activities, &ActivityList::finished, this, [this] {
        if (m_ticker.isActive()) {
            tick();
        }
    });
    connect(m_start, &QAction::triggered, this, &WarmingPage::start);
    connect(m_estimate, &QAction::triggered, this, &WarmingPage::estimate);
    connect(m_runPane, &RunPane::cancelRequested, this, &WarmingPage::cancel);
    connect(m_runPane, &RunPane::pauseToggled, this, &WarmingPage::togglePause);
    connect(m_runPane, &RunPane::retryRequested, this, &WarmingPage::retry);
    connect(m_runPane, &RunPane::newRunRequested, this, &WarmingPage::leaveRun);
    connect(m_keepWarm, &KeepWarmPanel::failingChanged, this, &WarmingPage::failingChanged);
    connect(&filter(), &QLineEdit::textChanged, this, &WarmingPage::arrange);
    connect(m_problemsOnly, &QPushButton::toggled, this, [this] {
        m_table->scrollToTop();
        arrange();
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &WarmingPage::showState);
    connect(m_table->verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { m_following = false; });
    if (m_ticket) {
        follow(*m_ticket);
    } else {
        showState();
    }
}

void WarmingPage::refresh() {
    replan();
    m_keepWarm->look();
}

void WarmingPage::togglePause() {
    if (m_ticket && isRunning()) {
        m_ticket->run->setPaused(!m_ticket->run->progress().paused);
        showState();
    }
}

void WarmingPage::offer(const KeySupply& keys) {
    m_setup->setSupply(keys);
    if (isRunning()) {
        m_activities.notify(Tone::Warning,
                            tr("A run is still going. When it has ended, New run has these keys ready."));
    }
}

void WarmingPage::plan(const KeySupply& keys, const SetupPane::Options& options, ops::SourceTrials trials,
                       const std::function<void(const PlanOrRefusal&)>& done) {
    m_typing.stop();
    const auto work = [session = m_session, setup = m_setup, keys, options, trials](Job& job) {
        ops::ListResult read = keys.read(options.choice, job.stopToken());
        job.post([setup, glance = ListGlance::of(read, session->masks())] { setup->display(glance); });
        return std::move(read).map_error(ops::Outcome::of).and_then([&](ops::KeyList list) {
            return planWarm(*session,
                            {.list = std::move(list),
                             .settings = options.settings,
                             .all = options.all,
                             .trials = trials,
                             .lastFor = options.lastFor},
                            job.stopToken());
        });
    };
    m_planner.run(work, done);
    showState();
}

void WarmingPage::replan() {
    if (m_ticket || !isVisible()) {
        return;
    }
    const auto keys = m_setup->keys();
    const auto options = m_setup->options();
    if (keys && options) {
        // While the operator types, no origin is asked.
        plan(*keys, *options, ops::SourceTrials::Never, std::bind_front(&WarmingPage::takePlan, this));
    } else {
        m_setup->display({});
        takePlan(options ? PlanOrRefusal() : tl::unexpected(ops::Outcome::of(options.error())));
    }
}

void WarmingPage::takePlan(const PlanOrRefusal& plan) {
    m_plan = plan.value_or(nullptr);
    m_refused = !plan;
    m_table->scrollToTop();
    m_planned = m_session->clock()->now();
    if (m_plan) {
        const QStringList problems = problemsOf(*m_plan);
        const QString time = estimateText(*m_plan, m_setup->options().value_or(SetupPane::Options()).pace);
        banner().say(problems.isEmpty() ? Tone::Accent : Tone::Warning,
                     m_session->masks().in((problems + QStringList(time)).join('\n').trimmed()));
    } else {
        banner().say(Tone::Bad, plan ? QString() : m_session->masks().in(plan.error().message));
    }
    arrange();
}

void WarmingPage::estimate() {
    const auto keys = m_setup->keys();
    if (const auto options = m_setup->options(); keys && options) {
        plan(*keys, *options, ops::SourceTrials::Timed, [this](const PlanOrRefusal& timed) {
            takePlan(timed);
            if (m_plan && m_plan->timings.empty() && !m_plan->doubts.isEmpty()) {
                banner().say(Tone::Warning, m_session->masks().in(m_plan->doubts.join('\n')));
            }
        });
    }
}

void WarmingPage::start() {
    const auto keys = m_setup->keys();
    if (const auto options = m_setup->options(); keys && options) {
        propose(*keys, *options);
    }
}

void WarmingPage::propose(const KeySupply& keys, const SetupPane::Options& options) {
    plan(keys, options, ops::SourceTrials::UnlessPlainText, [this, options](const PlanOrRefusal& plan) {
        if (plan && (*plan)->toRebuild() > 0) {
            auto* dialog = new WarmDialog(m_session, *plan, options.pace, this);
            connect(dialog, &WarmDialog::started, this, &WarmingPage::follow);

            m_activities.confirm(dialog);
        } else if (m_ticket) {
            m_activities.notify(Tone::Warning,
                                plan ? tr("There is nothing to rebuild. %1").arg((*plan)->summary())
                                     : plan.error().message);
        }
        if (m_ticket) {
            showState();
        } else {
            takePlan(plan);
        }
    });
}

void WarmingPage::retry() {
    if (!m_ticket) {
        return;
    }
    const auto read = [run = m_ticket->run](const ops::ListChoice&, const std::stop_token&) {
        ops::KeyList list{.from = tr("the failures of the last run, which warmed %1")
                                      .arg(ops::displayKeyCount(run->progress().count(ops::Ending::Warmed)))};
        for (const std::size_t index : run->problems()) {
            list.keys.push_back(run->plan()->targets[index].key);
        }
        return list;
    };
    const ops::WarmRun& run = *m_ticket->run;
    propose({{}, read}, {run.pace(), run.plan()->overrides, run.plan()->all, run.plan()->lastFor});
}

void WarmingPage::cancel() {
    if (m_ticket) {
        m_ticket->cancel.request_stop();
    }
}

void WarmingPage::follow(const WarmTicket& ticket) {
    m_planner.drop();
    m_ticket = ticket;
    m_plan = ticket.run->plan();
    m_refused = false;
    banner().clear();
    m_following = true;
    m_problemsOnly->setChecked(false);
    m_table->clearSelection();
    m_table->setFocus();
    m_ticker.start();
    arrange();
}

void WarmingPage::leaveRun() {
    if (m_ticket && !isRunning()) {
        m_ticket.reset();
        m_problemsOnly->setChecked(false);
        takePlan({});
        replan();
    }
}

void WarmingPage::tick() {
    const ops::WarmProgress progress = m_ticket ? m_ticket->run->progress() : ops::WarmProgress();
    const bool undisturbed = m_following && !m_table->selectedRow();
    if (!isRunning()) {
        m_ticker.stop();
        // Thousands of good keys would hide the few that failed.
        m_problemsOnly->setChecked(m_problemsOnly->isChecked() ||
                                   (undisturbed && progress.count(ops::Ending::Failed) > 0));
        arrange();
    } else if (m_problemsOnly->isChecked() && !m_table->isPicking() && !m_arranger.isBusy()) {
        arrange();
    } else if (undisturbed && !m_table->isPicking() && !m_problemsOnly->isChecked()) {
        m_table->scrollTo(m_model->index(m_model->rowNear(progress.latest), 0));
    }
    m_table->viewport()->update();
    showState();
}

void WarmingPage::arrange() {
    const auto work = [view = WarmView{m_plan, m_ticket ? m_ticket->run : nullptr}, text = filter().text(),
                       problemsOnly = m_problemsOnly->isChecked()](Job&) mutable {
        view.select(text, problemsOnly);
        return std::move(view);
    };
    m_arranger.run(work, [this](WarmView view) {
        m_model->setView(std::move(view));
        showState();
    });
    showState();
}

void WarmingPage::showState() {
    const std::size_t count = m_plan ? m_plan->toRebuild() : 0;
    m_start->setText(count > 0 ? tr("Warm %1…").arg(ops::displayKeyCount(count)) : tr("Nothing to warm"));
    const QString obstacle = m_monitor.obstacleTo(ops::Operation::Rebuild);
    m_setup->setObstacle(obstacle);
    m_keepWarm->setCanStart(obstacle.isEmpty());
    m_start->setEnabled(count > 0 && !m_ticket && obstacle.isEmpty());
    m_estimate->setEnabled(count > 0 && !m_ticket);
    m_panes->setCurrentIndex(m_ticket ? 1 : 0);
    if (m_ticket) {
        const auto row = m_table->selectedRow();
        m_runPane->display(*m_ticket->run, m_ticket->ended(),
                           row ? std::optional(m_model->at(*row)) : std::nullopt);
    }

    EmptyState& empty = m_table->emptyState();
    if (m_planner.isBusy() && !m_plan) {
        empty.explain(tr("Planning…"), {});
    } else if (m_refused) {
        empty.explain(tr("No plan"), tr("The reason is above."));
    } else if (!m_plan || m_plan->targets.empty()) {
        empty.explain(
            m_plan ? tr("There are no keys in %1").arg(m_plan->from) : tr("No keys yet"),
            tr("Type or paste keys on the right, open a file or a sitemap, or pick them on the Keys page. The plan appears here, and nothing is changed until you confirm it."));
    } else {
        empty.explain(filter().text().isEmpty() ? tr("No problems") : tr("No key matches"), {});
    }
    showFigures();
    emit statusChanged();
}

void WarmingPage::showFigures() {
    const auto figure = [this](const QString& title, std::size_t count, Tone tone = Tone::Plain) {
        return Fact{title, m_plan ? QString("%L1").arg(count) : "–", count > 0 ? tone : Tone::Plain};
    };
    if (m_ticket) {
        using enum ops::Ending;
        const ops::WarmProgress progress = m_ticket->run->progress();
        m_figures->setFigures({figure(tr("Warmed"), progress.count(Warmed), Tone::Good),
                               figure(tr("Skipped"), progress.count(Skipped)),
                               figure(tr("Failed"), progress.count(Failed), Tone::Bad),
                               isRunning() ? figure(tr("To go"), progress.left)
                                           : figure(tr("Not tried"), progress.count(NotTried), Tone::Warning)});
    } else {
        const auto count = [this](ops::Need need) { return m_plan ? m_plan->count(need) : 0; };
        m_figures->setFigures({figure(tr("Missing"), count(ops::Need::Missing)),
                               figure(tr("Due"), count(ops::Need::Due)),
                               figure(tr("Fresh"), count(ops::Need::Fresh)),
                               figure(tr("Without a recipe"), count(ops::Need::NoRecipe), Tone::Bad)});
    }
}

QString WarmingPage::status() const {
    if (m_planner.isBusy()) {
        return tr("Planning…");
    }
    if (m_ticket) {
        return m_ticket->run->progress().summary();
    }
    return m_plan ? tr("%1 Planned %2 ago.")
                        .arg(m_plan->summary(), ops::displayText(std::chrono::floor<std::chrono::seconds>(
                                                    m_session->clock()->since(m_planned))))
                  : QString();
}

} // namespace herdlock::ui
