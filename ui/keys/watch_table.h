#pragma once

#include "ui/common/cells_table.h"
#include "ui/monitor/monitor_feed.h"

namespace herdlock::ui {

class WatchTable : public CellsTable {
    Q_OBJECT

public:
    WatchTable();

    void display(const ops::Session& session, const MonitorFeed& monitor, const QString& filter);
};

} // namespace herdlock::ui
