#include "ui/actions/keep_warm_dialog.h"

#include "actions/warming/keep_warm.h"

namespace herdlock::ui {

KeepWarmDialog::KeepWarmDialog(std::shared_ptr<ops::Session> session,
                               const std::vector<ops::ScheduleStatus>& schedules, QWidget* parent)
    : ActionDialog(std::move(session), tr("Keep warm"), ops::displayKeyCount(keysIn(schedules)).toStdString(),
                   parent) {
    constexpr std::size_t mostNamed = 8;
    std::vector<Fact> facts;
    for (const ops::ScheduleStatus& schedule : schedules) {
        if (schedule.keys > 0) {
            facts.push_back({schedule.recipe, ops::displayKeyCount(schedule.keys) + ", " + schedule.rhythm});
        }
    }
    if (facts.size() > mostNamed) {
        facts[mostNamed] = {{}, tr("And %L1 more.").arg(facts.size() - mostNamed)};
        facts.resize(mostNamed + 1);
    }
    if (this->session()->profile().nameToConfirm()) {
        facts.push_back({tr("Sources"), accountsOfSchedules(*this->session()).join('\n')});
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
