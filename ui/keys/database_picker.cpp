#include "ui/keys/database_picker.h"

#include <QAbstractItemView>

namespace herdlock::ui {

DatabasePicker::DatabasePicker(std::uint32_t database, const MonitorFeed& monitor) : m_database(database) {
    setObjectName("database");
    setAccessibleName(tr("Database"));
    setSizeAdjustPolicy(AdjustToContents);
    hide();
    const auto refill = [this, &monitor] { fill(monitor.snapshot()); };
    connect(&monitor, &MonitorFeed::serverRead, this, refill);
    // Once it has a parent, or it would show as a window.
    QMetaObject::invokeMethod(this, refill, Qt::QueuedConnection);
    connect(this, &QComboBox::activated, this, [this](int index) {
        const auto chosen = itemData(index).toUInt();
        setCurrentIndex(findData(m_database));
        if (chosen != m_database) {
            emit picked(chosen);
        }
    });
}

void DatabasePicker::fill(const ops::CacheSnapshot& snapshot) {
    auto counts = snapshot.history->server().keysByDatabase();
    if (!counts || view()->isVisible()) {
        return;
    }
    counts->try_emplace(m_database);
    counts->try_emplace(snapshot.url.database);
    const bool coversAll = snapshot.url.coversEveryDatabase();
    int index = 0;
    for (const auto& [database, keys] : *counts) {
        if (coversAll || database == m_database) {
            if (index == count()) {
                addItem({});
            }
            setItemText(index,
                        tr("Database %1 · %2").arg(QString::number(database), ops::displayKeyCount(keys)));
            setItemData(index++, database);
        }
    }
    while (count() > index) {
        removeItem(index);
    }
    setCurrentIndex(findData(m_database));
    setEnabled(coversAll);
    setToolTip(
        coversAll
            ? QString()
            : tr("The URL names this database. To choose among all databases, remove the number from the URL."));
    setVisible(counts->size() > 1);
}

} // namespace herdlock::ui
