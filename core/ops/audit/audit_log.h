#pragma once

#include "ops/files/database.h"

#include <QDateTime>

#include <vector>

namespace herdlock::ops {

struct AuditEntry {
    [[nodiscard]] QString localTime() const { return when.toLocalTime().toString("yyyy-MM-dd HH:mm:ss"); }
    [[nodiscard]] QString place() const { return profile.isEmpty() ? server : profile; }
    bool operator==(const AuditEntry&) const = default;

    qint64 id = 0;
    QDateTime when{};
    QString who{};     ///< user@host
    QString program{}; ///< herdlock or herdlockctl
    QString profile{};
    QString server{};
    QString action{};
    QString target{}; ///< The lock or key, escaped.
    QString detail{};
    QString reason{};
    QString outcome{}; ///< "started" while it runs, and for good if Herdlock died meanwhile.
    QString message{};
};

/// Every operator write, from either program. Safe to use from several threads and processes.
class AuditLog {
public:
    explicit AuditLog(const QString& path);

    /// Records an intent, adding who is asking through which program. Gives the entry's id.
    [[nodiscard]] Result<qint64> begin(const AuditEntry& intent) const;
    [[nodiscard]] Result<void> finish(qint64 id, const QString& outcome, const QString& message) const;
    /// Newest first.
    [[nodiscard]] Result<std::vector<AuditEntry>> latest(std::optional<qint64> limit) const;

private:
    Database m_database;
};

} // namespace herdlock::ops
