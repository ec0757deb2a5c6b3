#pragma once

#include "ui/common/cells_model.h"
#include "ui/common/live_table.h"

namespace herdlock::ui {

/// A LiveTable with a CellsModel of its own.
class CellsTable : public LiveTable {
    Q_OBJECT

public:
    using Rows = std::vector<CellsModel::Row>;

    CellsTable(std::vector<Column> columns, const QString& accessibleName)
        : CellsTable(new CellsModel(std::move(columns), nullptr), accessibleName) {}

    void setRows(Rows rows) { m_model->setRows(std::move(rows)); }
    [[nodiscard]] std::string nameAt(int row) const { return m_model->nameAt(row); }
    /// Gives it narrow rows, and room for just this many.
    void setCompact(int rows);

private:
    CellsTable(CellsModel* model, const QString& accessibleName);

    CellsModel* m_model;
};

} // namespace herdlock::ui
