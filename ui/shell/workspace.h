#pragma once

#include "ui/actions/activity_list.h"
#include "ui/actions/warm_dialog.h"
#include "ui/common/page.h"
#include "ui/overview/health_monitor.h"
#include "ui/shell/pages.h"

#include <QSettings>
#include <QStackedWidget>

namespace herdlock::ui {

/// The pages of one open connection, and the monitors that feed them.
class Workspace : public QWidget {
    Q_OBJECT

public:
    Workspace(const std::shared_ptr<ops::Session>& session, ActivityList& activities,
              std::optional<WarmTicket>& warmRun, QThreadPool& pool);
    ~Workspace() override;

    [[nodiscard]] const ServerMonitor& server() const { return m_server; }
    [[nodiscard]] const LockMonitor& locks() const { return m_locks; }
    [[nodiscard]] Page& currentPage() const { return *qobject_cast<Page*>(m_stack->currentWidget()); }
    void showPage(PageId page);

    void saveLayout(QSettings& settings) const;
    void restoreLayout(const QSettings& settings);

signals:
    void pageRequested(herdlock::ui::PageId page);
    void statusChanged();
    /// How many things on a page need the operator.
    void alertsChanged(herdlock::ui::PageId page, int count);

private:
    /// Connects a page's request to `act`, which runs once `target` is showing.
    template <class Sender, class... Arguments, class Act>
    void lead(Sender* sender, void (Sender::*request)(Arguments...), PageId target, Act act);
    void showConnection();
    void countAlerts();

    ServerMonitor m_server;
    LockMonitor m_locks;
    WatchMonitor m_watches;
    HealthMonitor m_health;
    std::optional<Error> m_lost; ///< Why the server does not answer.
    std::vector<Page*> m_pages;
    QWidget* m_outageRow = new QWidget;
    Banner* m_outage = new Banner;
    QStackedWidget* m_stack = new QStackedWidget;
};

} // namespace herdlock::ui
