#pragma once

#include "actions/release/restore.h"
#include "ui/actions/action_dialog.h"
#include "ui/common/job_runner.h"

namespace herdlock::ui {

class RestoreDialog : public ActionDialog {
    Q_OBJECT

public:
    /// `auditIds` are those of releases.
    RestoreDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool, const std::vector<qint64>& auditIds,
                  QWidget* parent);

protected:
    void submit() override;

private:
    void showPlans(const std::vector<ops::Planned<ops::RestorePlan>>& plans);

    JobRunner m_planner;
    std::vector<ops::RestorePlan> m_plans;
    Label* m_summary = new Label(tr("Reading what was removed…"));
};

} // namespace herdlock::ui
