#include "ui/actions/restore_dialog.h"

namespace herdlock::ui {

RestoreDialog::RestoreDialog(std::shared_ptr<ops::Session> session, QThreadPool& pool,
                             const std::vector<qint64>& auditIds, QWidget* parent)
    : ActionDialog(std::move(session), tr("Restore"),
                   (auditIds.size() == 1 ? tr("Undo a release") : tr("Undo %L1 releases").arg(auditIds.size()))
                       .toStdString(),
                   parent),
      m_planner(pool) {
    describe(m_summary);
    describe(ops::RestorePlan::consequence());
    finishForm();
    setReady(false);
    const auto plan = [session = this->session(), auditIds](Job&) {
        std::vector<ops::Planned<ops::RestorePlan>> plans;
        std::ranges::transform(auditIds, std::back_inserter(plans),
                               [&](qint64 id) { return planRestore(*session, id); });
        return plans;
    };
    connect(this, &ActionDialog::appeared, this,
            [this, plan] { m_planner.run(plan, std::bind_front(&RestoreDialog::showPlans, this)); });
}

void RestoreDialog::showPlans(const std::vector<ops::Planned<ops::RestorePlan>>& plans) {
    constexpr qsizetype mostLines = 5;
    QStringList lines;
    QStringList refusals;
    for (const auto& plan : plans) {
        if (plan) {
            lines += m_plans.emplace_back(*plan).summary(session()->clock()->wallNow());
        } else {
            refusals += plan.error().message;
        }
    }
    if (lines.size() > mostLines) {
        lines = lines.first(mostLines) << tr("And %L1 more.").arg(lines.size() - mostLines);
    }
    m_summary->displayParagraphs(lines);
    m_summary->setHidden(lines.isEmpty());
    setReady(!m_plans.empty());
    if (!refusals.isEmpty()) {
        refuse(refusals.size() == 1
                   ? refusals.front()
                   : tr("%L1 cannot be undone. %2").arg(refusals.size()).arg(refusals.front()));
    }
}

void RestoreDialog::submit() {
    start({tr("Restoring…"),
           [session = session(), plans = m_plans, approval = approval()](const std::stop_token& cancel) {
               return applyRestores(*session, plans, approval, cancel);
           }});
}

} // namespace herdlock::ui
