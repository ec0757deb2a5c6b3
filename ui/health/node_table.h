#pragma once

#include "diagnosis/health/health_history.h"
#include "ui/common/cells_table.h"

namespace herdlock::ui {

class NodeTable : public CellsTable {
    Q_OBJECT

public:
    NodeTable();

    void display(const std::vector<ops::NodeHealth>& nodes);
};

} // namespace herdlock::ui
