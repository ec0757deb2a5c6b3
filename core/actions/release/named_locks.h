#pragma once

#include "actions/release/release.h"

namespace herdlock::ops {

/// A lock that the operator has named, as the instance that was there at the first look. One that comes later
/// is not what the operator meant.
struct NamedLock {
    std::string name;
    Planned<LockReport> seen{};
};

/// Watches each of these locks for `time`, so that it can be judged and released. The names may be masked.
std::vector<NamedLock> observeLocks(Session& session, const std::vector<std::string>& names, Millis time);

} // namespace herdlock::ops
