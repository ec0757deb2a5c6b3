#pragma once

#include "ui/activity/activity_detail.h"
#include "ui/common/cells_table.h"
#include "ui/common/figure_row.h"
#include "ui/common/list_page.h"
#include "ui/common/segments.h"
#include "ui/monitor/monitor_feed.h"

namespace herdlock::ui {

/// The keys and the families that are written and missed, worst first.
class ActivityPage : public ListPage {
    Q_OBJECT

public:
    ActivityPage(MonitorFeed& monitor, QWidget* parent);

    [[nodiscard]] QString status() const override;
    void refresh() override { takeUpdate(); }
    void reveal(const std::string& key);

signals:
    /// Comes before each of the others.
    void databaseRequested(std::uint32_t database);
    void keyRequested(const std::string& key);
    void keepWarmRequested(const std::string& key);

private:
    [[nodiscard]] bool showsKeys() const { return m_views->chosen() == 0; }
    [[nodiscard]] const ops::KeyActivity* selectedKey() const;
    [[nodiscard]] const ops::Stampede* stampedeOf(const std::string& key) const;
    void request(void (ActivityPage::*signal)(const std::string&));
    void takeUpdate();
    void showFigures();
    void showKeys();
    void showFamilies();
    void showSelection();
    void showEvent(QShowEvent* /*event*/) override { takeUpdate(); }

    MonitorFeed& m_monitor;
    std::shared_ptr<const ops::ActivitySnapshot> m_activity = std::make_shared<ops::ActivitySnapshot>();
    FigureRow* m_figures = new FigureRow;
    Banner* m_limits = new Banner;
    Segments* m_views = new Segments({{tr("Keys"), "activeKeys"}, {tr("Families"), "activeFamilies"}});
    CellsTable* m_keys;
    CellsTable* m_families;
    QAction* m_keepWarm;
    QAction* m_showKey;
    ActivityDetail* m_detail = nullptr;
};

} // namespace herdlock::ui
