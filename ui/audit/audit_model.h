#pragma once

#include "actions/audit/audit_log.h"
#include "ui/common/live_model.h"

namespace herdlock::ui {

class AuditModel : public LiveModel {
    Q_OBJECT

public:
    enum Field { WhenField, OutcomeField, ActionField, TargetField, WhereField };

    explicit AuditModel(QObject* parent);

    void setEntries(std::vector<ops::AuditEntry> entries);
    [[nodiscard]] const ops::AuditEntry& at(int row) const {
        return m_entries.at(static_cast<std::size_t>(row));
    }
    [[nodiscard]] std::string nameAt(int row) const override { return std::to_string(at(row).id); }

    static Pill pillOf(const ops::AuditEntry& entry);

protected:
    [[nodiscard]] Cell cellAt(int row, int column) const override;

private:
    std::vector<ops::AuditEntry> m_entries;
};

} // namespace herdlock::ui
