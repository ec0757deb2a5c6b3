#pragma once

#include "ui/common/live_model.h"
#include "ui/fleet/fleet.h"

namespace herdlock::ui {

class FleetModel : public LiveModel {
    Q_OBJECT

public:
    enum Field { StatusField, NameField, FindingField, LocksField, HitRateField, MemoryField, MonitoredField };

    struct Row {
        /// Nothing if it is well, or if nothing is known of it yet.
        [[nodiscard]] std::optional<ops::Finding::Severity> severity() const;
        [[nodiscard]] bool isWell() const { return snapshot && snapshot->hasSeenAll() && !severity(); }

        QString name;
        Result<ops::Profile> profile;
        std::optional<Error> problem;
        std::shared_ptr<const ops::CacheSnapshot> snapshot; ///< Null unless it is being monitored.
    };

    explicit FleetModel(QObject* parent);

    /// In the order of their names.
    static std::vector<Row> rowsOf(const Fleet& fleet);
    /// Worst first, unless the rows that are there have to keep their places.
    void setRows(std::vector<Row> rows, bool holdsStill);
    [[nodiscard]] const Row& at(int row) const { return m_rows.at(static_cast<std::size_t>(row)); }
    [[nodiscard]] std::string nameAt(int row) const override { return at(row).name.toStdString(); }

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override;

private:
    std::vector<Row> m_rows;
};

} // namespace herdlock::ui
