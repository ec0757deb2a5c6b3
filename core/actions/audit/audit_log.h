#pragma once

#include "base/files/database.h"
#include "base/text/masks.h"
#include "base/text/time_span.h"
#include "herdlock/store/url.h"

#include <QDateTime>
#include <QJsonArray>

#include <vector>

namespace herdlock::ops {

/// `account@host`, from the account rather than from $USER, which anyone can set.
QString operatorName();

struct AuditEntry {
    [[nodiscard]] QString localTime() const { return when.toLocalTime().toString("yyyy-MM-dd HH:mm:ss"); }
    [[nodiscard]] QString place() const { return profile.isEmpty() ? server : profile; }
    /// Whether it set out to remove a lock.
    [[nodiscard]] bool isRelease() const { return action == "release" || action == "release-and-regenerate"; }
    /// Whether it was made on this cache, however its URL was spelt then.
    [[nodiscard]] bool wasOn(const Url& cache) const;
    /// The database that it was made in, if this URL covers that.
    [[nodiscard]] std::optional<std::uint32_t> databaseUnder(const Url& cache) const;
    /// As they are called in the table, in JSON and in an export.
    static QStringList columns();
    [[nodiscard]] QJsonArray cells() const;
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

/// Which entries to read. What is left empty admits all.
struct AuditFilter {
    [[nodiscard]] bool admits(const AuditEntry& entry) const;

    QString text{}; ///< In any field, in any letter case.
    QString server{};
    QDateTime since{};
    bool problemsOnly = false; ///< Those that were refused, failed or never ended.
    Masks masks{};             ///< For rows from before a convention had its mask.
};

/// Every operator write, from either program. Safe to use from several threads and processes.
class AuditLog {
public:
    explicit AuditLog(const QString& path);

    /// Records an intent, adding who is asking through which program. Gives the entry's id.
    [[nodiscard]] Result<qint64> begin(const AuditEntry& intent) const;
    [[nodiscard]] Result<void> finish(qint64 id, const QString& outcome, const QString& message) const;
    /// Newest first.
    [[nodiscard]] Result<std::vector<AuditEntry>> latest(std::optional<qint64> limit,
                                                         const AuditFilter& filter = {}) const;
    /// Oldest first.
    [[nodiscard]] Result<std::vector<AuditEntry>> during(const TimeSpan& span, const Masks& masks) const;
    /// Each URL that has an entry.
    [[nodiscard]] Result<QStringList> servers() const;
    [[nodiscard]] Result<std::optional<AuditEntry>> find(qint64 id) const;

private:
    Database m_database;
};

} // namespace herdlock::ops
