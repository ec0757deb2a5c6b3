#include "ui/actions/invalidate_dialog.h"

namespace herdlock::ui {

InvalidateDialog::InvalidateDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool,
                                   const std::string& key, QWidget* parent)
    : ActionDialog(std::move(session), tr("Invalidate"), key, parent), m_planner(pool) {
    m_consequence->display(ops::InvalidatePlan::consequence() + " " +
                           tr("To replace a value without that gap, regenerate it instead."));
    describe(m_consequence);
    describe(m_risk);
    finishForm();
    setReady(false);
    const auto plan = [session = this->session(), key](Job&) { return planInvalidate(*session, key); };
    connect(this, &ActionDialog::appeared, this,
            [this, plan] { m_planner.run(plan, std::bind_front(&InvalidateDialog::showPlan, this)); });
}

void InvalidateDialog::showPlan(const ops::Planned<ops::InvalidatePlan>& plan) {
    if (!plan) {
        refuse(plan.error().message);
        return;
    }
    m_plan = *plan;
    if (const auto& risk = m_plan.risk) {
        m_consequence->display(tr("The key is deleted, and that cannot be undone."));
        m_risk->say(Tone::Warning, session()->masks().in(*risk));
        askForForce(tr("Force: I accept that it may not come back"));
    }
    setReady(true);
}

void InvalidateDialog::submit() {
    m_plan.force = isForced();
    start({tr("Invalidating %1…").arg(ops::displayText(m_plan.key)),
           [session = session(), plan = m_plan, approval = approval()](const std::stop_token&) {
               return applyInvalidate(*session, plan, approval);
           }});
}

} // namespace herdlock::ui
