#pragma once

#include "actions/warming/keep_warm.h"
#include "monitor/engine/paced_task.h"
#include "ui/actions/activity_list.h"
#include "ui/common/job_runner.h"
#include "ui/common/live_table.h"
#include "ui/warming/schedule_model.h"

namespace herdlock::ui {

/// The recipes' schedules, and the switch that makes this window their updater.
class KeepWarmPanel : public QWidget {
    Q_OBJECT

public:
    KeepWarmPanel(std::shared_ptr<ops::Session> session, ActivityList& activities, QThreadPool& pool);
    ~KeepWarmPanel() override;

    void setCanStart(bool canStart);

    /// While it is off, looks at when the keys are due.
    void look();
    /// Leads the operator to keeping this key warm, by way of a new recipe if none matches it.
    void offer(const std::string& key);
    /// Whether this window's updater is on, and has this key among its keys.
    [[nodiscard]] bool keeps(const std::string& key) const;

signals:
    /// The keys that the updater cannot refresh.
    void failingChanged(int keys);

private:
    [[nodiscard]] bool isOn() const { return m_updater.isBusy(); }
    void lookRepeatedly();
    void toggle();
    void askForRecipe(const std::string& key);
    void askForTtl(const std::string& key, const ops::Recipe& recipe);
    /// `saved` is a recipe that lacks only its TTL, and `why` has %1 for the key. Saving offers the key again.
    void editRecipe(const std::string& key, const std::optional<ops::Recipe>& saved, const ops::Recipe& draft,
                    const QString& why);
    void askToKeep(const ops::Keeping& keeping);
    void switchOn(const ops::Approval& approval);
    void showSchedules(std::vector<ops::ScheduleStatus> schedules);
    void showState();
    void showEvent(QShowEvent* /*event*/) override { look(); }
    void hideEvent(QHideEvent* /*event*/) override { m_looks->setPaused(true); }

    std::shared_ptr<ops::Session> m_session;
    bool m_canStart = true;
    ActivityList& m_activities;
    QThreadPool& m_pool;
    JobRunner m_offers{m_pool};
    JobRunner m_updater;
    JobRunner m_looker;
    std::shared_ptr<ops::PacedTask> m_looks =
        std::make_shared<ops::PacedTask>(*m_session, ops::PacedTask::Part::ShownPage);
    ScheduleModel* m_model = new ScheduleModel(m_session->clock(), this);
    LiveTable* m_table = new LiveTable(m_model, tr("Schedules"));
    Badge* m_state = new Badge;
    ElidedLabel* m_hint = new ElidedLabel("muted");
    QPushButton* m_switch = newButton({}, "keepWarm");
};

} // namespace herdlock::ui
