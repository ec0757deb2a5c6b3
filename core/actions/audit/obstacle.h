#pragma once

#include "catalog/profiles/profile.h"
#include "monitor/engine/cache_snapshot.h"

namespace herdlock::ops {

/// Whatever stores a key, such as a warm run or an undo, counts as a rebuild.
enum class Operation { Release, Invalidate, Rebuild };

/// Why this is sure to fail on the cache as it was last seen, so that it need not be offered. Empty if nothing
/// is known to stand in its way: its plan still checks for itself.
QString obstacleTo(Operation operation, const Profile& profile, const CacheSnapshot& snapshot);

} // namespace herdlock::ops
