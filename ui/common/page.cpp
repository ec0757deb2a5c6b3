#include "ui/common/page.h"

#include "base/text/display.h"

namespace herdlock::ui {

QString Page::describeSweep(const ScanSummary& summary, Millis age) {
    QString text =
        summary.keysSwept ? tr("%1 swept").arg(ops::displayKeyCount(*summary.keysSwept)) : tr("Swept");
    if (summary.nodes > 1) {
        text += " " + tr("on %1 of %2 nodes").arg(summary.nodesListed).arg(summary.nodes);
    }
    return tr("%1, %2 ago").arg(text, ops::displayText(std::chrono::floor<std::chrono::seconds>(age)));
}

} // namespace herdlock::ui
