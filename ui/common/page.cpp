#include "ui/common/page.h"

#include "base/text/display.h"
#include "ui/common/live_table.h"

#include <QShortcut>

namespace herdlock::ui {

void Page::leadToList(QWidget* filter) {
    const auto enter = [this] {
        setFocus();
        if (auto* table = qobject_cast<LiveTable*>(focusWidget());
            table != nullptr && table->selectedCount() == 0) {
            table->selectRow(0);
        }
    };
    new QShortcut(Qt::Key_Down, filter, this, enter, Qt::WidgetShortcut);
}

QString Page::describeSweep(const ScanSummary& summary, Millis age) {
    QString text =
        summary.keysSwept ? tr("%1 swept").arg(ops::displayKeyCount(*summary.keysSwept)) : tr("Swept");
    if (summary.nodes > 1) {
        text += " " + tr("on %1 of %2 nodes").arg(summary.nodesListed).arg(summary.nodes);
    }
    return tr("%1, %2 ago").arg(text, ops::displayText(std::chrono::floor<std::chrono::seconds>(age)));
}

} // namespace herdlock::ui
