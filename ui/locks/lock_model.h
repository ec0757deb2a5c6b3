#pragma once

#include "ui/common/live_model.h"
#include "ui/locks/lock_monitor.h"

namespace herdlock::ui {

class LockModel : public LiveModel {
    Q_OBJECT

public:
    enum Field { VerdictField, NameField, HolderField, AgeField, LeaseField, ValueField };

    struct Row {
        std::shared_ptr<const ops::LockReport> lock;
        bool gone = false; ///< Kept for now, because it is selected or the operator is picking.
    };

    struct View {
        QString filter{};
        bool problemsOnly = false;
        Field sortedBy = VerdictField;
        bool descending = false;
        std::optional<std::string> selected{}; ///< Stays listed when it has gone, or stopped being a problem.
    };

    LockModel(std::shared_ptr<const Clock> clock, QObject* parent);

    void arrange(const std::shared_ptr<const LockBoard>& board, const View& view);
    /// Updates each row where it stands, and adds new ones at the end.
    void updateInPlace(const std::shared_ptr<const LockBoard>& board, const View& view);

    [[nodiscard]] const Row& at(int row) const { return m_rows.at(static_cast<std::size_t>(row)); }
    [[nodiscard]] std::string nameAt(int row) const override { return at(row).lock->name; }
    [[nodiscard]] std::optional<int> rowOf(const std::string& name) const override;

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override;

private:
    void setRows(std::vector<Row> rows);

    std::shared_ptr<const Clock> m_clock;
    std::vector<Row> m_rows;
    std::unordered_map<std::string_view, int> m_rowsByName; ///< For a selection of thousands.
};

} // namespace herdlock::ui
