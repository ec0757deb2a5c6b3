#pragma once

#include "monitor/engine/cache_snapshot.h"
#include "ui/common/cells_table.h"

namespace herdlock::ui {

/// The locks that have ended since the connection was opened.
class FinishedTable : public CellsTable {
    Q_OBJECT

public:
    FinishedTable();

    void display(const ops::CacheSnapshot& snapshot, const QString& filter, bool problemsOnly);
};

} // namespace herdlock::ui
