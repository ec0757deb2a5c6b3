#pragma once

#include "monitor/session/session.h"
#include "ui/actions/export_button.h"
#include "ui/audit/audit_model.h"
#include "ui/common/job_runner.h"
#include "ui/common/list_page.h"
#include "ui/common/segments.h"
#include "ui/monitor/monitor_feed.h"

namespace herdlock::ui {

class AuditDetail;

/// The latest operator writes, from this window and from herdlockctl, on every cache.
class AuditPage : public ListPage {
    Q_OBJECT

public:
    AuditPage(std::shared_ptr<ops::Session> session, const MonitorFeed& monitor, ActivityList& activities,
              QThreadPool& pool, QWidget* parent);

    [[nodiscard]] QString status() const override;
    void refresh() override;
    /// The log is on this machine, whatever the server does.
    void setOutdated(bool /*outdated*/) override {}

private:
    [[nodiscard]] ops::AuditFilter wanted();
    [[nodiscard]] ExportSource listed();
    void showEntries();
    void showSelection();
    void showEvent(QShowEvent* event) override;

    std::shared_ptr<ops::Session> m_session;
    const MonitorFeed& m_monitor;
    Result<std::vector<ops::AuditEntry>> m_entries;
    Result<std::set<qint64>> m_undoable;
    JobRunner m_reader;
    QTimer m_ticker;
    AuditModel* m_model = new AuditModel(this);
    LiveTable* m_table = new LiveTable(m_model, tr("Audit log"));
    QAction* m_undo = nullptr;
    AuditDetail* m_detail = nullptr;
    Segments* m_scope = new Segments({{tr("All caches"), "allCaches"}, {tr("This cache"), "thisCache"}}, "tab");
    QComboBox* m_period = new QComboBox;
    QPushButton* m_problemsOnly = newButton(tr("Problems only"), "problemsOnly");
};

} // namespace herdlock::ui
