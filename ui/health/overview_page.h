#pragma once

#include "ui/actions/activity_list.h"
#include "ui/actions/key_supply.h"
#include "ui/common/page.h"
#include "ui/health/finding_list.h"
#include "ui/health/forecast_card.h"
#include "ui/health/history_card.h"
#include "ui/health/node_table.h"
#include "ui/health/server_pane.h"
#include "ui/monitor/history_feed.h"
#include "ui/monitor/monitor_feed.h"

#include <QSplitter>
#include <QStackedWidget>

namespace herdlock::ui {

/// Whether the cache is well: the findings on the left, and the charts or the server's figures on the right.
class OverviewPage : public Page {
    Q_OBJECT

public:
    /// Whether this window keeps a key warm.
    using KeptWarm = std::function<bool(std::uint32_t database, const std::string& key)>;

    OverviewPage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
                 KeptWarm isKeptWarm, QThreadPool& pool, QWidget* parent);

    [[nodiscard]] QString status() const override;
    void refresh() override { m_monitor.refresh(); }
    [[nodiscard]] QVariantList saveLayout() const override {
        return {m_splitter->saveState(), m_ranges->chosen()};
    }
    void restoreLayout(const QVariantList& saved) override;

signals:
    /// Comes before each request that is about keys.
    void databaseRequested(std::uint32_t database);
    /// Without a name, all that are problems.
    void lockRequested(std::uint32_t database, const std::optional<std::string>& lock);
    void keyRequested(const std::string& key);
    void activityRequested(const std::string& key);
    void keepWarmRequested(const std::string& key);
    void listRequested(const herdlock::ops::KeySelection& keys);
    void familiesRequested();
    /// Of the connection, with the URL that it should have if that is known.
    void correctionRequested(const std::optional<herdlock::Url>& url);
    void warmRequested(const std::optional<herdlock::ui::KeySupply>& keys);

private:
    [[nodiscard]] bool can(ops::Operation operation) const { return m_monitor.obstacleTo(operation).isEmpty(); }
    QLayout* newCharts();
    QWidget* newRightSide();
    void showHealth();
    [[nodiscard]] ops::TimeSpan chartedSpan() const;
    /// Until they have been read, the charts have only what the monitor remembers.
    void readStoredFigures();
    /// The one with the most keys, whose forecast is shown.
    [[nodiscard]] std::uint32_t largestDatabase() const;
    [[nodiscard]] std::shared_ptr<ops::Session> sessionOf(const ops::Finding& finding) const {
        return inDatabase(m_session, finding.database.value_or(m_session->database()));
    }
    /// A button that leads to another page, in the finding's database.
    [[nodiscard]] Remedy leadingTo(const QString& title, const char* name, std::uint32_t database,
                                   std::function<void()> request);
    [[nodiscard]] std::vector<Remedy> remediesFor(const ops::Finding& finding);
    [[nodiscard]] std::vector<Remedy> remediesForStampede(const ops::Finding& finding);
    [[nodiscard]] std::vector<Remedy> remediesForLocks(const ops::Finding& finding);
    [[nodiscard]] std::vector<Remedy> remediesForWatched(const ops::Finding& finding);
    void releaseAll(const std::shared_ptr<ops::Session>& session, const ops::LockIndex& locks,
                    const std::vector<std::string>& names);
    void showEvent(QShowEvent* /*event*/) override { readStoredFigures(); }

    std::shared_ptr<ops::Session> m_session;
    MonitorFeed& m_monitor;
    ops::Series m_stored;
    ops::Series m_series; ///< The one that the charts draw.
    ActivityList& m_activities;
    KeptWarm m_isKeptWarm;
    QThreadPool& m_pool;
    QSplitter* m_splitter = new QSplitter;
    FindingList* m_findings;
    Segments* m_ranges = new Segments({{tr("5 min"), "last5m"},
                                       {tr("1 h"), "last1h"},
                                       {tr("6 h"), "last6h"},
                                       {tr("24 h"), "last24h"},
                                       {tr("7 d"), "last7d"},
                                       {tr("30 d"), "last30d"}});
    std::vector<HistoryCard*> m_cards;
    ForecastCard* m_forecast = new ForecastCard;
    NodeTable* m_nodes;
    Segments* m_views = new Segments({{tr("Charts"), "charts"}, {tr("Server"), "serverFigures"}}, "tab");
    ElidedLabel* m_caption = new ElidedLabel("small");
    QStackedWidget* m_right = new QStackedWidget;
    ServerPane* m_server = new ServerPane;
    HistoryFeed m_feed;
};

} // namespace herdlock::ui
