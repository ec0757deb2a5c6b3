#include "ui/actions/keep_warm_dialog.h"

namespace herdlock::ui {

KeepWarmDialog::KeepWarmDialog(std::shared_ptr<ops::Session> session,
                               const std::vector<ops::ScheduleStatus>& schedules, QWidget* parent)
    : ActionDialog(std::move(session), tr("Keep warm"), ops::displayKeyCount(keysIn(schedules)).toStdString(),
                   parent) {
    describeSchedules(schedules, accountsOfSchedules(*this->session()));
}

KeepWarmDialog::KeepWarmDialog(const std::shared_ptr<ops::Session>& session, const ops::Keeping& keeping,
                               QWidget* parent)
    : ActionDialog(session, tr("Keep warm"), keeping.key, parent) {
    QStringList sources = accountsOfSchedules(*session) << keeping.after.account();
    sources.removeDuplicates();
    describe(keeping.before == keeping.after
                 ? tr("The recipe %1 already names this key. Herdlock will keep these keys warm:")
                       .arg(keeping.after.name)
                 : tr("The key is added to the recipe %1. Herdlock will keep these keys warm:")
                       .arg(keeping.after.name));
    describeSchedules(keeping.schedules, sources);
}

void KeepWarmDialog::describeSchedules(const std::vector<ops::ScheduleStatus>& schedules,
                                       const QStringList& sources) {
    constexpr std::size_t mostNamed = 8;
    std::vector<Fact> facts;
    for (const ops::ScheduleStatus& schedule : schedules) {
        if (schedule.keys > 0) {
            const QString ttl = schedule.ttl ? tr("The TTL is %1.").arg(ops::displayText(*schedule.ttl))
                                             : tr("No TTL is set, so it may be 10 min.");
            facts.push_back(
                {schedule.recipe, ops::displayKeyCount(schedule.keys) + ", " + schedule.rhythm + ". " + ttl});
        }
    }
    if (facts.size() > mostNamed) {
        facts[mostNamed] = {{}, tr("And %L1 more.").arg(facts.size() - mostNamed)};
        facts.resize(mostNamed + 1);
    }
    if (session()->profile().nameToConfirm()) {
        facts.push_back({tr("Sources"), sources.join('\n')});
    }
    describe(facts);
    describe(tr(
        "This window rebuilds these keys whenever they are due or missing, and follows changes to the recipes, until you switch it off or leave this connection. To keep them warm without a window, run: herdlockctl refresh"));
    finishForm();
}

void KeepWarmDialog::submit() {
    emit approved(approval());
    done(Accepted);
}

} // namespace herdlock::ui
