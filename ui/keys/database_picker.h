#pragma once

#include "ui/monitor/monitor_feed.h"

#include <QComboBox>

namespace herdlock::ui {

/// Names one database, and offers the others that have keys, each with its count. Hidden while there is no
/// choice.
class DatabasePicker : public QComboBox {
    Q_OBJECT

public:
    DatabasePicker(std::uint32_t database, const MonitorFeed& monitor);

signals:
    /// It goes on naming its own.
    void picked(std::uint32_t database);

private:
    void fill(const ops::CacheSnapshot& snapshot);

    std::uint32_t m_database;
};

} // namespace herdlock::ui
