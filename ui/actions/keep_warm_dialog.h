#pragma once

#include "actions/warming/keep_warm.h"
#include "ui/actions/action_dialog.h"

namespace herdlock::ui {

/// Gives only the approval: what it approves has no end, so the ActivityList does not run it.
class KeepWarmDialog : public ActionDialog {
    Q_OBJECT

public:
    KeepWarmDialog(std::shared_ptr<ops::Session> session, const std::vector<ops::ScheduleStatus>& schedules,
                   QWidget* parent);
    /// For one more key.
    KeepWarmDialog(const std::shared_ptr<ops::Session>& session, const ops::Keeping& keeping, QWidget* parent);

signals:
    void approved(const herdlock::ops::Approval& approval);

protected:
    void submit() override;

private:
    void describeSchedules(const std::vector<ops::ScheduleStatus>& schedules, const QStringList& sources);
};

} // namespace herdlock::ui
