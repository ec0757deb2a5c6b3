#pragma once

#include "diagnosis/health/watched_key.h"
#include "monitor/session/session.h"

namespace herdlock::ops {

/// Looks at each key and its lock. It needs no listing, and reads no cached value.
std::vector<WatchedKey> lookAtWatched(Session& session, const std::vector<std::string>& keys);

/// Adds a key to the session's watch list, unless it cannot or must not be kept there.
Result<void> startWatching(const Session& session, const std::string& key);

} // namespace herdlock::ops
