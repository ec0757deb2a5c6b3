#pragma once

#include "base/files/database.h"
#include "diagnosis/locks/first_seen.h"

#include <map>

namespace herdlock::ops {

/// When each foreign lock of one server was first seen, kept between runs: such a lock does not say how old
/// it is. Names must be masked. Not thread-safe.
class FirstSeenStore {
public:
    FirstSeenStore(const QString& path, QString cacheId);

    /// Reads the file the first time.
    const std::map<std::string, FirstSeen>& all();
    /// Nothing means that the lock has gone.
    void note(const std::string& lock, const std::optional<FirstSeen>& firstSeenRecord);
    void forgetIf(const std::function<bool(const std::string& lock)>& hasGone);
    /// Writes what was noted. Losing it only makes ages start again, so a failure need not stop the caller.
    Result<void> save();

private:
    Database m_database;
    QString m_cacheId;
    bool m_loaded = false;
    std::map<std::string, FirstSeen> m_known;
    std::map<std::string, std::optional<FirstSeen>> m_unsaved;
};

} // namespace herdlock::ops
