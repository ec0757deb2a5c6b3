#include "ui/warming/schedule_model.h"

#include <QDateTime>

namespace herdlock::ui {
namespace {

Cell lastCell(const std::optional<ops::ScheduleStatus::Run>& last) {
    if (!last) {
        return {.text = "–", .tone = Tone::Muted, .toolTip = ScheduleModel::tr("This window has not run it.")};
    }
    const auto when = ops::dateTimeOf(last->when);
    return {.text = when.toString("HH:mm:ss"),
            .toolTip = when.toString("yyyy-MM-dd HH:mm:ss: ") + last->summary};
}

Cell failuresCell(const ops::ScheduleStatus& schedule) {
    if (!schedule.problem) {
        return {schedule.last ? ScheduleModel::tr("none") : "–", Tone::Muted};
    }
    const QString count = schedule.failing == 0 ? QString() : ops::displayKeyCount(schedule.failing) + " · ";
    return {.text = schedule.keys == 0 ? ScheduleModel::tr("See the Recipes page") : count + *schedule.problem,
            .tone = Tone::Bad,
            .toolTip = *schedule.problem};
}

} // namespace

ScheduleModel::ScheduleModel(std::shared_ptr<Clock> clock, QObject* parent)
    : LiveModel({{tr("Recipe"), 110},
                 {tr("Keeps"), 176},
                 {tr("Last run"), 86},
                 {tr("Next run"), 112},
                 {tr("Failures")}},
                parent),
      m_clock(std::move(clock)) {}

void ScheduleModel::setSchedules(std::vector<ops::ScheduleStatus> schedules) {
    replaceRows(schedules.size(), [&] { m_schedules = std::move(schedules); });
}

Cell ScheduleModel::cellAt(int row, int column) const {
    const ops::ScheduleStatus& schedule = at(row);
    switch (column) {
    case RecipeField:
        return {schedule.recipe};
    case KeysField:
        return schedule.keys == 0 ? Cell{tr("Its file is broken"), Tone::Muted}
                                  : Cell{ops::displayKeyCount(schedule.keys) + ", " + schedule.rhythm};
    case LastField:
        return lastCell(schedule.last);
    case NextField:
        return nextCell(schedule.next);
    default:
        return failuresCell(schedule);
    }
}

Cell ScheduleModel::nextCell(const std::optional<Instant>& next) const {
    if (!next) {
        return {"–", Tone::Muted};
    }
    const Millis wait = -m_clock->since(*next);
    return wait <= 0ms ? Cell{tr("due now"), Tone::Warning}
                       : Cell{tr("in %1").arg(ops::displayCountdown(wait))};
}

} // namespace herdlock::ui
