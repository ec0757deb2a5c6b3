#include "ui/actions/release_dialog.h"

namespace herdlock::ui {

ReleaseDialog::ReleaseDialog(std::shared_ptr<ops::Session> session, ops::LockReport lock, QWidget* parent)
    : ActionDialog(std::move(session), tr("Release"), lock.name, parent), m_lock(std::move(lock)) {
    describeLock(m_lock);
    describe(ops::ReleasePlan{m_lock, false}.consequence());
    finishForm();
}

void ReleaseDialog::submit() {
    const auto plan = planReleaseOf(m_lock);
    if (!plan) {
        refuse(plan.error().message);
        return;
    }
    start({tr("Releasing %1…").arg(ops::displayText(m_lock.name)),
           [session = session(), plan = *plan, approval = approval()](const std::stop_token&) {
               return applyRelease(*session, plan, approval);
           }});
}

} // namespace herdlock::ui
