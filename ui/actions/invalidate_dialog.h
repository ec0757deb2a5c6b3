#pragma once

#include "actions/invalidate/invalidate.h"
#include "ui/actions/action_dialog.h"
#include "ui/common/job_runner.h"

namespace herdlock::ui {

class InvalidateDialog : public ActionDialog {
    Q_OBJECT

public:
    InvalidateDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool, const std::string& key,
                     QWidget* parent);

protected:
    void submit() override;

private:
    void showPlan(const ops::Planned<ops::InvalidatePlan>& plan);

    JobRunner m_planner;
    ops::InvalidatePlan m_plan;
    Label* m_consequence = new Label;
    Banner* m_risk = new Banner;
};

} // namespace herdlock::ui
