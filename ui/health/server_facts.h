#pragma once

#include "diagnosis/health/health_history.h"
#include "ui/common/cells_table.h"
#include "ui/common/fact_list.h"

namespace herdlock::ui {

/// One card of the server pane. One without facts is left out.
struct ServerTopic {
    QString title;
    std::vector<Fact> (*factsOf)(const ops::NodeHealth& node);
};

/// Each is for a node that has answered.
std::vector<ServerTopic> serverTopics();
CellsTable::Rows rowsOf(const std::vector<SlowCommand>& commands);
CellsTable::Rows rowsOf(const std::vector<SlabClass>& slabs);

} // namespace herdlock::ui
