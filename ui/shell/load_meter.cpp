#include "ui/shell/load_meter.h"

#include "ui/common/label.h"

#include <QActionGroup>

namespace herdlock::ui {
namespace {

constexpr std::array loadLimits{1, 2, 5, 10, 25, 50};

} // namespace

LoadMeter::LoadMeter(int percent)
    : m_percent(std::ranges::count(loadLimits, percent) > 0 ? percent : qRound(ops::defaultLoadLimit * 100)) {
    setObjectName("load");
    setLook(this, "meter");
    setAccessibleDescription(tr("The load of this window on the server, and its limit"));
    setToolTip(
        tr("An estimate for the last 10 s. A sweep runs at full speed, and is followed by a rest that keeps\n"
           "the average under the limit. With a higher limit, new locks and keys show sooner."));
    setMenu(new QMenu(tr("&Load on the server"), this));
    auto* group = new QActionGroup(this);
    for (const int limit : loadLimits) {
        QAction* action =
            group->addAction(menu()->addAction(tr("At most %1% of a core").arg(limit), this, [this, limit] {
                m_percent = limit;
                display(m_load);
                emit limitChosen(limit);
            }));
        action->setCheckable(true);
        action->setChecked(limit == m_percent);
    }
}

void LoadMeter::display(const ops::LoadRate& load) {
    m_load = load;
    const double now = m_load.coreShare * 100;
    setText(tr("This window: %L1 commands/s, %L2% of a core · average limit %3%")
                .arg(m_load.commandsPerSecond)
                .arg(now, 0, 'f', now < 10 ? 1 : 0)
                .arg(m_percent));
}

} // namespace herdlock::ui
