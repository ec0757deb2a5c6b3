#pragma once

#include "ui/actions/activity_list.h"
#include "ui/common/figure_row.h"
#include "ui/common/page.h"
#include "ui/locks/lock_detail.h"

namespace herdlock::ui {

class LocksPage : public Page {
    Q_OBJECT

public:
    LocksPage(std::shared_ptr<ops::Session> session, LockMonitor& monitor, ActivityList& activities,
              QThreadPool& pool);

    [[nodiscard]] QString status() const override;
    void refresh() override { m_monitor.refresh(); }
    void reveal(const std::string& lock);

signals:
    void keyRequested(const std::string& key);
    void recipeRequested(const QString& name);

private:
    void createActions(ActivityList& activities, QThreadPool& pool);
    void takeUpdate();
    void arrange();
    void showBoard();
    void showFigures();
    void showEmptiness();
    void showSelection();
    [[nodiscard]] LockModel::View view();
    [[nodiscard]] const LockModel::Row* selected() const;

    std::shared_ptr<ops::Session> m_session;
    LockMonitor& m_monitor;
    std::shared_ptr<const LockBoard> m_board; ///< Lags the monitor's while paused.
    LockModel* m_model;
    LiveTable* m_table;
    LockDetail* m_detail = nullptr;
    QPushButton* m_problemsOnly = newButton(tr("Problems only"), "problemsOnly");
    QAction* m_repair = nullptr;
    QAction* m_release = nullptr;
    FigureRow* m_figures = new FigureRow;
};

} // namespace herdlock::ui
