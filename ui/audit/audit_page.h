#pragma once

#include "ops/session.h"
#include "ui/audit/audit_model.h"
#include "ui/common/job_runner.h"
#include "ui/common/page.h"

namespace herdlock::ui {

class AuditDetail;

/// The latest operator writes, from this window and from herdlockctl, on every cache.
class AuditPage : public Page {
    Q_OBJECT

public:
    AuditPage(std::shared_ptr<ops::Session> session, QThreadPool& pool);

    [[nodiscard]] QString status() const override;
    void refresh() override;
    /// The log is on this machine, whatever the server does.
    void setOutdated(bool /*outdated*/) override {}

private:
    void showEntries();
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

    std::shared_ptr<ops::Session> m_session;
    Result<std::vector<ops::AuditEntry>> m_entries;
    JobRunner m_reader;
    QTimer m_ticker;
    AuditModel* m_model = new AuditModel(this);
    LiveTable* m_table = new LiveTable(m_model, tr("Audit log"));
    AuditDetail* m_detail;
};

} // namespace herdlock::ui
