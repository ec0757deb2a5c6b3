#pragma once

#include "base/files/database.h"
#include "herdlock/store/inspector.h"

#include <set>

namespace herdlock::ops {

/// A key as it was when a release removed it.
struct ReleasedKey {
    qint64 auditId = 0;
    WallTime released{};
    std::string name{};
    KeyType type = KeyType::String;
    Value value{};
    std::vector<std::string> members{}; ///< As in a Head.
    std::optional<WallTime> expiry{};
};

/// What releases have removed, so that they can be undone. It is apart from the audit log, which people export
/// and hand on, because a key may hold users' data. Safe to use from several threads and processes.
class ReleasedKeys {
public:
    static constexpr Millis keptFor = std::chrono::days(30);

    explicit ReleasedKeys(const QString& path);

    [[nodiscard]] Result<void> keep(const ReleasedKey& key) const;
    /// Drops those that have been kept for long enough. It writes only if there are any.
    [[nodiscard]] Result<void> prune(WallTime now) const;
    [[nodiscard]] Result<void> forget(qint64 auditId) const;
    [[nodiscard]] Result<std::optional<ReleasedKey>> find(qint64 auditId, WallTime now) const;
    /// Of those that have not expired.
    [[nodiscard]] Result<std::set<qint64>> auditIds(WallTime now) const;

private:
    Database m_database;
};

} // namespace herdlock::ops
