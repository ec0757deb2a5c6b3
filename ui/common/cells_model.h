#pragma once

#include "ui/common/live_model.h"

namespace herdlock::ui {

/// For a table so short that all its cells can be made at once.
class CellsModel : public LiveModel {
public:
    struct Row {
        std::string name;
        std::vector<Cell> cells; ///< Those that are missing at the end are empty.
    };

    using LiveModel::LiveModel;

    void setRows(std::vector<Row> rows) {
        replaceRows(rows.size(), [&] { m_cells = std::move(rows); });
    }
    [[nodiscard]] std::string nameAt(int row) const override { return at(row).name; }

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override {
        return column < std::ssize(at(row).cells) ? at(row).cells[static_cast<std::size_t>(column)] : Cell();
    }

private:
    [[nodiscard]] const Row& at(int row) const { return m_cells.at(static_cast<std::size_t>(row)); }

    std::vector<Row> m_cells;
};

} // namespace herdlock::ui
