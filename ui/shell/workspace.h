#pragma once

#include "ui/actions/activity_list.h"
#include "ui/actions/warm_dialog.h"
#include "ui/common/page.h"
#include "ui/monitor/monitor_feed.h"
#include "ui/shell/pages.h"

#include <QSettings>
#include <QStackedWidget>

namespace herdlock::ui {

/// By a connection's title and address, because a run outlives its page.
using WarmRuns = std::map<QString, std::optional<WarmTicket>>;

/// The pages of one connection. Keys, Warming and Recipes are there once for each database.
class Workspace : public QWidget {
    Q_OBJECT

public:
    Workspace(std::shared_ptr<MonitorFeed> monitor, ActivityList& activities, WarmRuns& warmRuns,
              QSettings& settings, QThreadPool& pool);
    ~Workspace() override;

    [[nodiscard]] const ops::Profile& profile() const { return m_session->profile(); }
    [[nodiscard]] MonitorFeed& monitor() const { return *m_monitor; }
    /// That of the database which the shown page works in.
    [[nodiscard]] const Url& shownUrl() const {
        return m_session->inDatabase(databaseOf(m_shown)).profile().url;
    }
    /// How many things on a page need the operator.
    [[nodiscard]] int alertsOn(PageId page) const;
    /// Null until one has been shown.
    [[nodiscard]] Page* currentPage() const { return qobject_cast<Page*>(m_stack->currentWidget()); }
    void showPage(PageId id);
    /// On the Keys page, by its name as a user types it.
    void openKey(const QString& typed);
    /// Before any page is shown.
    void setPreselects(bool preselects) { m_preselects = preselects; }

    void saveLayout() const;

signals:
    void pageRequested(herdlock::ui::PageId page);
    void correctionRequested(const std::optional<herdlock::Url>& url);
    void statusChanged();

private:
    /// Each is built when it is first needed: all at once would stall the window for a quarter of a second.
    Page& page(PageId id);
    Page* newPage(PageId id);
    [[nodiscard]] bool keepsWarm(std::uint32_t database, const std::string& key) const;
    /// A slot for a page's request: shows the page `id`, and calls `act` on it.
    template <class Target, class... Arguments, class Act>
    auto leadTo(PageId id, Act act);
    void showConnection();
    [[nodiscard]] std::uint32_t databaseOf(PageId id) const;

    std::shared_ptr<MonitorFeed> m_monitor;
    std::shared_ptr<ops::Session> m_session = m_monitor->session();
    ActivityList& m_activities;
    WarmRuns& m_warmRuns;
    QSettings& m_settings;
    QThreadPool& m_pool;
    std::uint32_t m_database = m_session->database();
    bool m_preselects = true;
    PageId m_shown = PageId::Overview;
    std::map<std::pair<PageId, std::uint32_t>, Page*> m_pages;
    std::map<std::uint32_t, int> m_failingWarmKeys; ///< By database.
    QWidget* m_outageRow = new QWidget;
    Banner* m_outage = new Banner;
    QStackedWidget* m_stack = new QStackedWidget;
};

} // namespace herdlock::ui
