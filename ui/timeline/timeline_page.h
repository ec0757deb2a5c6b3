#pragma once

#include "ui/actions/activity_list.h"
#include "ui/common/page.h"
#include "ui/common/segments.h"
#include "ui/monitor/history_feed.h"
#include "ui/monitor/monitor_feed.h"
#include "ui/timeline/entry_list.h"
#include "ui/timeline/hold_times_list.h"
#include "ui/timeline/timeline_chart.h"

#include <QLineEdit>
#include <QStackedWidget>

namespace herdlock::ui {

/// What happened on a cache, and what was done: the charts over one list of events.
class TimelinePage : public Page {
    Q_OBJECT

public:
    TimelinePage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
                 QThreadPool& pool, QWidget* parent);

    [[nodiscard]] QString status() const override;
    void refresh() override;
    void focusFilter() override;
    [[nodiscard]] QVariantList saveLayout() const override { return {m_splitter->saveState()}; }
    void restoreLayout(const QVariantList& saved) override {
        m_splitter->restoreState(saved.value(0).toByteArray());
    }

private:
    /// A reading of the history, with the entries that refer into it.
    struct Shown {
        std::shared_ptr<const ops::ShownTimeline> timeline;
        std::vector<TimelineEntry> entries;
    };
    using Read = Result<std::shared_ptr<const ops::ShownTimeline>>;

    QLayout* newTools();
    QWidget* newLowerHalf();
    /// The one that the charts are to show.
    [[nodiscard]] ops::TimeSpan span() const;
    /// The span that is selected, or else all of it.
    [[nodiscard]] ops::TimeSpan chosenSpan() const;
    void take(const Read& read);
    /// Narrows the range to what has been recorded. Gives false if there is nothing to leave out.
    bool fitRangeTo(const std::vector<TimelineEntry>& entries);
    void takeHoldTimes(const Read& read);
    void showEntries();
    void showSelection();
    void zoomIn();
    void goBack();
    void addNote();
    void removeNote(qint64 id);
    void declare(const ops::FamilyHoldTimes& family);
    void exportReport();
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

    std::shared_ptr<ops::Session> m_session;
    MonitorFeed& m_monitor;
    ActivityList& m_activities;
    QThreadPool& m_pool;
    std::vector<ops::TimeSpan> m_zooms; ///< The last is shown. Without any, the span ends now.
    std::unique_ptr<Shown> m_shown;
    bool m_isRangeSettled = false;
    Segments* m_ranges = new Segments({{tr("15 min"), "last15m"},
                                       {tr("1 h"), "last1h"},
                                       {tr("6 h"), "last6h"},
                                       {tr("24 h"), "last24h"},
                                       {tr("7 days"), "last7d"},
                                       {tr("30 days"), "last30d"}});
    ElidedLabel* m_caption = new ElidedLabel("small");
    QPushButton* m_zoomIn = newButton(tr("Zoom in"), "zoomIn", "compact");
    QPushButton* m_back = newButton({}, "back", "compact");
    Banner* m_problem = new Banner;
    QPushButton* m_enterToken = newButton(tr("Enter the token…"), "enterToken", "compact");
    QSplitter* m_splitter = new QSplitter(Qt::Vertical);
    TimelineChart* m_chart = new TimelineChart;
    Segments* m_views = new Segments({{tr("Events"), "events"}, {tr("Hold times"), "holdTimes"}}, "tab");
    QLineEdit* m_filter = new QLineEdit;
    QStackedWidget* m_lists = new QStackedWidget;
    EntryList* m_events = new EntryList;
    HoldTimesList* m_holdTimes = new HoldTimesList;
    std::vector<ops::FamilyHoldTimes> m_families;
    HistoryFeed m_feed;
    HistoryFeed m_holdTimesFeed;
};

} // namespace herdlock::ui
