#pragma once

#include "ui/common/cells_table.h"
#include "ui/keys/watch_monitor.h"

namespace herdlock::ui {

class WatchTable : public CellsTable {
    Q_OBJECT

public:
    WatchTable();

    void display(const ops::Session& session, const WatchMonitor& watches, const QString& filter);
};

} // namespace herdlock::ui
