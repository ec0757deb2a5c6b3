#pragma once

#include "ui/actions/activity_list.h"
#include "ui/actions/warm_dialog.h"
#include "ui/common/page.h"
#include "ui/monitor/monitor_feed.h"
#include "ui/shell/pages.h"

#include <QSettings>
#include <QStackedWidget>

namespace herdlock::ui {

/// The pages of one open connection, and the monitor that feeds them.
class Workspace : public QWidget {
    Q_OBJECT

public:
    Workspace(const std::shared_ptr<ops::Session>& session, ActivityList& activities,
              std::optional<WarmTicket>& warmRun, QSettings& settings, QThreadPool& pool);
    ~Workspace() override;

    [[nodiscard]] const ops::Profile& profile() const { return m_session->profile(); }
    [[nodiscard]] MonitorFeed& monitor() { return m_monitor; }
    /// Null until one has been shown.
    [[nodiscard]] Page* currentPage() const { return qobject_cast<Page*>(m_stack->currentWidget()); }
    void showPage(PageId id);

    void saveLayout() const;

signals:
    void pageRequested(herdlock::ui::PageId page);
    void correctionRequested(const std::optional<herdlock::Url>& url);
    void statusChanged();
    /// How many things on a page need the operator.
    void alertsChanged(herdlock::ui::PageId page, int count);

private:
    /// Each is built when it is first needed: all at once would stall the window for a quarter of a second.
    Page& page(PageId id);
    Page* newPage(PageId id);
    /// A slot for a page's request: shows the page `id`, and calls `act` on it.
    template <class Target, class... Arguments, class Act>
    auto leadTo(PageId id, Act act);
    void showConnection();
    void alert();

    std::shared_ptr<ops::Session> m_session;
    ActivityList& m_activities;
    std::optional<WarmTicket>& m_warmRun;
    QSettings& m_settings;
    QThreadPool& m_pool;
    MonitorFeed m_monitor;
    std::map<PageId, Page*> m_pages;
    QWidget* m_outageRow = new QWidget;
    Banner* m_outage = new Banner;
    QStackedWidget* m_stack = new QStackedWidget;
};

} // namespace herdlock::ui
