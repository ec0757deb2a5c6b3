#pragma once

#include "ui/actions/activity_list.h"
#include "ui/actions/key_supply.h"
#include "ui/common/page.h"
#include "ui/health/finding_list.h"
#include "ui/health/forecast_card.h"
#include "ui/health/history_card.h"
#include "ui/health/node_table.h"
#include "ui/monitor/monitor_feed.h"

#include <QSplitter>

namespace herdlock::ui {

/// Whether the cache is well: the findings on the left, the charts and the nodes on the right.
class OverviewPage : public Page {
    Q_OBJECT

public:
    OverviewPage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
                 QThreadPool& pool, QWidget* parent);

    [[nodiscard]] QString status() const override;
    void refresh() override { m_monitor.refresh(); }
    [[nodiscard]] QVariantList saveLayout() const override {
        return {m_splitter->saveState(), m_ranges->chosen()};
    }
    void restoreLayout(const QVariantList& saved) override;

signals:
    /// Without a name, all that are problems.
    void lockRequested(const std::optional<std::string>& lock);
    void keyRequested(const std::string& key);
    void listRequested(const herdlock::ops::KeySelection& keys);
    void familiesRequested();
    /// Of the connection, with the URL that it should have if that is known.
    void correctionRequested(const std::optional<herdlock::Url>& url);
    void warmRequested(const std::optional<herdlock::ui::KeySupply>& keys);

private:
    QLayout* newCharts();
    void showHealth();
    [[nodiscard]] std::vector<Remedy> remediesFor(const ops::Finding& finding);
    [[nodiscard]] std::vector<Remedy> remediesForLocks(const ops::Finding& finding);
    [[nodiscard]] std::vector<Remedy> remediesForWatched(const ops::Finding& finding);
    void releaseAll(const ops::LockIndex& locks, const std::vector<std::string>& names);
    void showEvent(QShowEvent* /*event*/) override { showHealth(); }

    std::shared_ptr<ops::Session> m_session;
    MonitorFeed& m_monitor;
    ops::HealthHistory m_history; ///< The one that the charts draw.
    ActivityList& m_activities;
    QThreadPool& m_pool;
    QSplitter* m_splitter = new QSplitter;
    FindingList* m_findings;
    Segments* m_ranges = new Segments(
        {{tr("5 min"), "last5m"}, {tr("1 h"), "last1h"}, {tr("6 h"), "last6h"}, {tr("24 h"), "last24h"}});
    std::vector<HistoryCard*> m_cards;
    ForecastCard* m_forecast = new ForecastCard;
    NodeTable* m_nodes;
};

} // namespace herdlock::ui
