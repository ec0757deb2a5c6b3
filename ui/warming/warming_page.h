#pragma once

#include "ui/actions/warm_dialog.h"
#include "ui/common/figure_row.h"
#include "ui/common/list_page.h"
#include "ui/monitor/monitor_feed.h"
#include "ui/warming/keep_warm_panel.h"
#include "ui/warming/run_pane.h"
#include "ui/warming/setup_pane.h"

#include <QStackedWidget>

namespace herdlock::ui {

/// Shows the plan for the keys in its setup pane, or else one run until a new one is asked for.
class WarmingPage : public ListPage {
    Q_OBJECT

public:
    /// `ticket` outlives the page, so that its run is still there after a visit to another connection.
    WarmingPage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
                std::optional<WarmTicket>& ticket, QThreadPool& pool, QWidget* parent);

    [[nodiscard]] QString status() const override;
    void refresh() override;
    /// Here it is the run that pauses.
    void togglePause() override;
    /// Plans for these keys. During a run they wait for its end.
    void offer(const KeySupply& keys);
    void keepWarm(const std::string& key) { m_keepWarm->offer(key); }
    [[nodiscard]] bool keepsWarm(const std::string& key) const { return m_keepWarm->keeps(key); }

signals:
    void failingChanged(int keys);

private:
    using PlanOrRefusal = ops::Planned<std::shared_ptr<const ops::WarmPlan>>;

    [[nodiscard]] bool isRunning() const { return m_ticket && !m_ticket->ended(); }
    void plan(const KeySupply& keys, const SetupPane::Options& options, ops::SourceTrials trials,
              const std::function<void(const PlanOrRefusal&)>& done);
    void replan();
    void takePlan(const PlanOrRefusal& plan);
    /// Plans afresh, so that what is confirmed is not out of date.
    void propose(const KeySupply& keys, const SetupPane::Options& options);
    /// Plans again, and times the sources for a few keys.
    void estimate();
    void start();
    void retry();
    void cancel();
    void follow(const WarmTicket& ticket);
    void leaveRun();
    void tick();
    void arrange();
    void showState();
    void showFigures();
    void showEvent(QShowEvent* /*event*/) override { replan(); }

    std::shared_ptr<ops::Session> m_session;
    const MonitorFeed& m_monitor;
    ActivityList& m_activities;
    std::shared_ptr<const ops::WarmPlan> m_plan;
    Instant m_planned;
    bool m_refused = false; ///< There are keys, but no plan for them.
    std::optional<WarmTicket>& m_ticket;
    bool m_following = false; ///< The table scrolls along with the run, until the operator scrolls it.
    JobRunner m_planner;
    JobRunner m_arranger;
    QTimer m_typing;
    QTimer m_ticker;
    FigureRow* m_figures = new FigureRow;
    WarmModel* m_model = new WarmModel(m_session->masks(), this);
    LiveTable* m_table = new LiveTable(m_model, tr("Keys to warm"));
    QPushButton* m_problemsOnly = newButton(tr("Problems only"), "problemsOnly");
    QAction* m_start = new QAction(this);
    QAction* m_estimate = new QAction(tr("Estimate"), this);
    QStackedWidget* m_panes = new QStackedWidget;
    SetupPane* m_setup = nullptr;
    RunPane* m_runPane = new RunPane;
    KeepWarmPanel* m_keepWarm;
};

} // namespace herdlock::ui
