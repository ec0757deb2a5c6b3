#pragma once

#include "base/files/database.h"
#include "diagnosis/health/health_history.h"

namespace herdlock::ops {

/// The last reading of each node of one cache, and what had lately happened to it. With that, a run can tell
/// what has happened since the one before. Safe to use from several threads and processes.
class NodeEventStore {
public:
    NodeEventStore(const QString& path, QString cacheId);

    /// By the node's name.
    [[nodiscard]] Result<std::map<QString, NodeEvents>> load() const;
    /// A node that is down keeps what was saved of it.
    [[nodiscard]] Result<void> save(const std::vector<NodeHealth>& nodes) const;

private:
    Database m_database;
    QString m_cacheId;
};

} // namespace herdlock::ops
