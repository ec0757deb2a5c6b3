#include "ui/warming/keep_warm_panel.h"

#include "ui/actions/keep_warm_dialog.h"
#include "ui/actions/outcome_look.h"
#include "ui/recipes/recipe_dialog.h"

#include <QHeaderView>

namespace herdlock::ui {

KeepWarmPanel::KeepWarmPanel(std::shared_ptr<ops::Session> session, ActivityList& activities, QThreadPool& pool)
    : m_session(std::move(session)), m_activities(activities), m_pool(pool), m_updater(pool), m_looker(pool) {
    auto* heading = new QHBoxLayout;
    heading->setSpacing(10);
    auto* title = new Label(tr("Keep warm"), "title");
    title->setWordWrap(false);
    heading->addWidget(title);
    heading->addWidget(m_state);
    heading->addWidget(m_hint, 1);
    heading->addWidget(m_switch);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(heading);
    column->addWidget(m_table);
    m_table->setObjectName("schedules");
    m_table->addCopyAction(tr("Copy failure"), ScheduleModel::FailuresField);

    m_looks->setPaused(true);
    lookRepeatedly();
    connect(m_switch, &QPushButton::clicked, this, &KeepWarmPanel::toggle);
    showState();
}

KeepWarmPanel::~KeepWarmPanel() {
    if (isOn()) {
        m_activities.notify(Tone::Warning,
                            tr("Keys on %1 are no longer kept warm, because you left that connection.")
                                .arg(m_session->profile().title()));
    }
}

void KeepWarmPanel::look() {
    m_looks->setPaused(isOn() || !isVisible());
    m_looks->endRest();
}

void KeepWarmPanel::lookRepeatedly() {
    m_looker.start([this, session = m_session, looks = m_looks](Job& job) {
        const auto lookOnce = [&](const std::stop_token& stop) {
            job.post([this, schedules = lookAtSchedules(*session, stop)] {
                // The updater knows better.
                if (!isOn()) {
                    showSchedules(schedules);
                }
            });
            return 2s;
        };
        looks->repeat(lookOnce, job.stopToken());
    });
}

void KeepWarmPanel::toggle() {
    if (isOn()) {
        m_updater.requestStop();
        return;
    }
    auto* dialog = new KeepWarmDialog(m_session, m_model->schedules(), this);
    connect(dialog, &KeepWarmDialog::approved, this, &KeepWarmPanel::switchOn);
    dialog->open();
}

void KeepWarmPanel::offer(const std::string& key) {
    m_offers.run([session = m_session, key](Job& job) { return planKeeping(*session, key, job.stopToken()); },
                 [this, key](const Result<std::optional<ops::Keeping>>& keeping) {
                     if (!keeping) {
                         m_activities.notify(Tone::Bad, ops::displayText(keeping.error()));
                     } else if (*keeping && !(*keeping)->before.settings.ttl &&
                                !(*keeping)->before.isTrigger()) {
                         askForTtl(key, (*keeping)->before);
                     } else if (*keeping) {
                         askToKeep(**keeping);
                     } else {
                         askForRecipe(key);
                     }
                 });
}

bool KeepWarmPanel::keeps(const std::string& key) const {
    const auto namesIt = [&](const ops::Recipe& recipe) { return ops::namesKeyToKeep(recipe, key); };
    const auto recipes = m_session->recipes().current();
    return isOn() && std::ranges::any_of(recipes->all, namesIt);
}

void KeepWarmPanel::askForRecipe(const std::string& key) {
    const ops::Recipe draft{
        .name =
            m_session->masks().displayText(key).replace(QRegularExpression(R"(\W+)"), " ").left(60).trimmed(),
        .pattern = ops::KeyPattern::parse(ops::KeyPattern::exactly(key)).value_or(ops::KeyPattern()),
        .caches = {m_session->profile().title()}};
    editRecipe(
        key, std::nullopt, draft,
        tr("No recipe says how %1 is rebuilt. Enter its source, and the TTL that your application gives it. The next step keeps the key warm."));
}

// A guess could keep the value for far longer than the application allows.
void KeepWarmPanel::askForTtl(const std::string& key, const ops::Recipe& recipe) {
    editRecipe(
        key, recipe, recipe,
        tr("This recipe has no TTL. Enter the TTL that your application gives %1, so that visitors get no older values than before."));
}

void KeepWarmPanel::editRecipe(const std::string& key, const std::optional<ops::Recipe>& saved,
                               const ops::Recipe& draft, const QString& why) {
    auto* dialog = new RecipeDialog(m_session, m_pool, saved, draft, this);
    dialog->explain(why.arg(m_session->masks().displayText(key)));
    connect(dialog, &RecipeDialog::saved, this, [this, key] { offer(key); });
    dialog->open();
    if (saved) {
        dialog->focusTtl();
    }
}

void KeepWarmPanel::askToKeep(const ops::Keeping& keeping) {
    auto* dialog = new KeepWarmDialog(m_session, keeping, this);
    connect(dialog, &KeepWarmDialog::approved, this, [this, keeping](const ops::Approval& approval) {
        m_offers.run(
            [session = m_session, keeping](Job&) { return saveKeeping(*session, keeping); },
            [this, approval, key = keeping.key](const Result<void>& saved) {
                if (!saved) {
                    m_activities.notify(Tone::Bad, ops::displayText(saved.error()));
                    return;
                }
                if (!isOn()) {
                    switchOn(approval);
                }
                m_activities.notify(
                    Tone::Accent,
                    tr("This window will keep %1 warm. A finding about it ends two minutes after its last stampede.")
                        .arg(m_session->masks().displayText(key)));
            });
    });
    dialog->open();
}

void KeepWarmPanel::switchOn(const ops::Approval& approval) {
    m_looks->setPaused(true);
    const auto work = [this, session = m_session, approval](Job& job) {
        const auto tell = [&](const std::vector<ops::ScheduleStatus>& schedules) {
            job.post([this, schedules] { showSchedules(schedules); });
        };
        return keepWarm(*session, approval, {.schedules = tell}, job.stopToken());
    };
    m_updater.run(work, [this](const ops::Outcome& outcome) {
        m_activities.notify(toneOf(outcome), outcome.message);
        showState();
        look();
    });
    showState();
}

void KeepWarmPanel::showSchedules(std::vector<ops::ScheduleStatus> schedules) {
    // Only an updater knows its last run, which should not vanish when it is switched off.
    for (ops::ScheduleStatus& schedule : schedules) {
        const auto& before = m_model->schedules();
        if (const auto old = std::ranges::find(before, schedule.recipe, &ops::ScheduleStatus::recipe);
            old != before.end() && !schedule.last) {
            schedule.last = old->last;
        }
    }
    m_model->setSchedules(std::move(schedules));
    showState();
}

void KeepWarmPanel::showState() {
    constexpr int mostRows = 3;
    std::size_t failing = 0;
    for (const ops::ScheduleStatus& schedule : m_model->schedules()) {
        failing += isOn() && schedule.problem ? std::max<std::size_t>(schedule.failing, 1) : 0;
    }
    const bool scheduled = keysIn(m_model->schedules()) > 0;
    if (isOn()) {
        m_state->setPill(failing == 0 ? Pill{tr("On"), Tone::Good} : Pill{tr("Failing"), Tone::Bad});
        m_hint->setText(tr("This window refreshes them while it is open."));
    } else {
        m_state->setPill({tr("Off")});
        m_hint->setText(scheduled ? tr("This window does not refresh them.")
                                  : tr("No recipe names keys to keep warm."));
    }
    m_switch->setText(isOn() ? tr("Switch off") : tr("Switch on…"));
    m_switch->setEnabled(isOn() || (scheduled && m_canStart));
    m_table->setHidden(m_model->rowCount() == 0);
    m_table->ensurePolished();
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height() + 2 * m_table->frameWidth() +
                            std::min(m_model->rowCount(), mostRows) *
                                m_table->verticalHeader()->defaultSectionSize());
    emit failingChanged(static_cast<int>(failing));
}

void KeepWarmPanel::setCanStart(bool canStart) {
    if (std::exchange(m_canStart, canStart) != canStart) {
        showState();
    }
}

} // namespace herdlock::ui
