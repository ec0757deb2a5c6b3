#include "ui/actions/release_many_dialog.h"

#include "ui/common/cells_table.h"

namespace herdlock::ui {

ReleaseManyDialog::ReleaseManyDialog(std::shared_ptr<ops::Session> session, std::vector<ops::LockReport> locks,
                                     QWidget* parent)
    : ActionDialog(std::move(session), tr("Release"), tr("Stale locks: %L1").arg(locks.size()).toStdString(),
                   parent),
      m_locks(std::move(locks)) {
    CellsTable::Rows rows;
    QStringList consequences{tr(
        "Herdlock removes each lock only if nobody has taken it again and it is still stale. No value is rebuilt.")};
    for (const ops::LockReport& lock : m_locks) {
        rows.push_back({lock.name,
                        {{lock.title, Tone::Plain, Cell::Form::Name},
                         {lock.holderText()},
                         {lock.ageText()},
                         {lock.judgement.blocking ? tr("value missing") : QString(), Tone::Bad}}});
        consequences += ops::ReleasePlan{lock, false}.sideEffects();
    }
    consequences.removeDuplicates();
    auto* table =
        new CellsTable({{tr("Lock")}, {tr("Holder"), 136}, {tr("Held for"), 80, Qt::AlignRight}, {{}, 110}},
                       tr("Locks to release"));
    table->setCompact(static_cast<int>(std::min<std::size_t>(rows.size(), 7)));
    table->setRows(std::move(rows));
    describe(table);
    describe(consequences.join(' '));
    finishForm();
}

void ReleaseManyDialog::submit() {
    std::vector<ops::ReleasePlan> plans;
    for (const ops::LockReport& lock : m_locks) {
        const auto plan = planReleaseOf(lock);
        if (!plan) {
            refuse(plan.error().message);
            return;
        }
        plans.push_back(*plan);
    }
    const auto tried = std::make_shared<std::atomic<int>>();
    start({tr("Releasing stale locks…"),
           [session = session(), plans, approval = approval(), tried](const std::stop_token& cancel) {
               return applyReleases(
                   *session, plans, approval, [&](const auto&, const auto&) { ++*tried; }, cancel);
           },
           [tried, all = static_cast<int>(plans.size())] {
               return Operation::Progress{tr("%L1 of %L2").arg(tried->load()).arg(all),
                                          static_cast<double>(*tried) / all};
           }});
}

} // namespace herdlock::ui
