#include "ui/actions/invalidate_dialog.h"

#include "ops/actions/invalidate.h"

namespace herdlock::ui {

InvalidateDialog::InvalidateDialog(std::shared_ptr<ops::Session> session, std::string key, QWidget* parent)
    : ActionDialog(std::move(session), tr("Invalidate"), key, parent), m_key(std::move(key)) {
    describe(ops::InvalidatePlan::consequence() + " " +
             tr("To replace a value without that gap, regenerate it instead."));
    finishForm();
}

void InvalidateDialog::submit() {
    const auto plan = planInvalidate(*session(), m_key);
    if (!plan) {
        refuse(plan.error().message);
        return;
    }
    start({tr("Invalidating %1…").arg(ops::shown(m_key)),
           [session = session(), plan = *plan, approval = approval()](const std::stop_token&) {
               return applyInvalidate(*session, plan, approval);
           }});
}

} // namespace herdlock::ui
