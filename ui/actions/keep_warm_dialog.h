#pragma once

#include "actions/warming/schedule.h"
#include "ui/actions/action_dialog.h"

namespace herdlock::ui {

/// Gives only the approval: what it approves has no end, so the ActivityList does not run it.
class KeepWarmDialog : public ActionDialog {
    Q_OBJECT

public:
    KeepWarmDialog(std::shared_ptr<ops::Session> session, const std::vector<ops::ScheduleStatus>& schedules,
                   QWidget* parent);

signals:
    void approved(const herdlock::ops::Approval& approval);

protected:
    void submit() override;
};

} // namespace herdlock::ui
