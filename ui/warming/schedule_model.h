#pragma once

#include "actions/warming/schedule.h"
#include "ui/common/live_model.h"

namespace herdlock::ui {

class ScheduleModel : public LiveModel {
    Q_OBJECT

public:
    enum Field { RecipeField, KeysField, LastField, NextField, FailuresField };

    ScheduleModel(std::shared_ptr<Clock> clock, QObject* parent);

    void setSchedules(std::vector<ops::ScheduleStatus> schedules);
    [[nodiscard]] const std::vector<ops::ScheduleStatus>& schedules() const { return m_schedules; }
    [[nodiscard]] std::string nameAt(int row) const override { return at(row).recipe.toStdString(); }

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override;

private:
    [[nodiscard]] const ops::ScheduleStatus& at(int row) const {
        return m_schedules.at(static_cast<std::size_t>(row));
    }
    [[nodiscard]] Cell nextCell(const std::optional<Instant>& next) const;

    std::shared_ptr<Clock> m_clock;
    std::vector<ops::ScheduleStatus> m_schedules;
};

} // namespace herdlock::ui
