#include "ui/common/cells_table.h"

#include <QHeaderView>

namespace herdlock::ui {

CellsTable::CellsTable(CellsModel* model, const QString& accessibleName)
    : LiveTable(model, accessibleName), m_model(model) {
    model->setParent(this);
}

void CellsTable::setCompact(int rows) {
    ensurePolished();
    // It would cover a row.
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 12);
    const int header = horizontalHeader()->isHidden() ? 0 : horizontalHeader()->sizeHint().height();
    setFixedHeight(header + rows * verticalHeader()->defaultSectionSize() + 8);
}

} // namespace herdlock::ui
