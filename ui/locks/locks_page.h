#pragma once

#include "ui/actions/activity_list.h"
#include "ui/common/figure_row.h"
#include "ui/common/list_page.h"
#include "ui/common/segments.h"
#include "ui/locks/finished_table.h"
#include "ui/locks/lock_detail.h"

namespace herdlock::ui {

class LocksPage : public ListPage {
    Q_OBJECT

public:
    LocksPage(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
              QThreadPool& pool, QWidget* parent);

    [[nodiscard]] QString status() const override;
    void refresh() override { m_monitor.refresh(); }
    /// Without a name, the locks that are problems.
    void reveal(std::uint32_t database, const std::optional<std::string>& lock);

signals:
    /// Comes before a request for a key or a recipe.
    void databaseRequested(std::uint32_t database);
    void keyRequested(const std::string& key);
    void recipeRequested(const QString& name);

private:
    void createActions(ActivityList& activities, QThreadPool& pool);
    QWidget* newTools();
    QWidget* newFootnote();
    void switchTable();
    void takeUpdate();
    void arrange();
    void showLocks();
    void showFigures();
    void showEmptiness();
    void showSelection();
    void showCoverage();
    void showEvent(QShowEvent* /*event*/) override { showLocks(); }
    [[nodiscard]] std::shared_ptr<ops::Session> sessionOf(const ops::LockReport& lock) const {
        return inDatabase(m_session, lock.database);
    }
    [[nodiscard]] bool showsFinished() const { return m_views->chosen() == 1; }
    /// Of several selected ones, or else of all that are listed.
    [[nodiscard]] std::vector<const ops::LockReport*> staleLocks() const;
    [[nodiscard]] LockModel::View view();
    [[nodiscard]] const LockModel::Row* selected() const;

    std::shared_ptr<ops::Session> m_session;
    MonitorFeed& m_monitor;
    std::shared_ptr<const ops::CacheSnapshot> m_shown; ///< Lags the monitor's while paused.
    LockModel* m_model;
    LiveTable* m_table;
    FinishedTable* m_finished = new FinishedTable;
    LockDetail* m_detail = nullptr;
    Segments* m_views = new Segments({{tr("Held"), "held"}, {tr("Finished"), "finished"}}, "tab");
    Label* m_coverage = new Label({}, "small");
    QPushButton* m_problemsOnly = newButton(tr("Problems only"), "problemsOnly");
    QAction* m_repair = nullptr;
    QAction* m_release = nullptr;
    QAction* m_declare = nullptr;
    QAction* m_releaseStale = nullptr;
    FigureRow* m_figures = new FigureRow;
};

} // namespace herdlock::ui
