#pragma once

#include "actions/release/release.h"

namespace herdlock::ops {

/// A lock that the operator has named, as the instance that was there at the first look. One that comes later
/// is not what the operator meant.
struct NamedLock {
    std::string name;
    Planned<LockReport> seen{};
};

/// Where a key of one name is.
struct Holding {
    /// "database 3", or "the databases 3, 4"
    [[nodiscard]] QString text() const;

    std::vector<std::uint32_t> databases{};
    std::optional<Error> gap{}; ///< Why one could not be looked at.
};

Holding databasesHolding(Session& session, const std::vector<std::uint32_t>& databases,
                         const std::string& name);
/// The database that holds a key of this name, among those that the session covers. Its own if none does. Fails
/// if several do. `databases` are those that have keys.
Planned<std::uint32_t> databaseOfLock(Session& session, const std::vector<std::uint32_t>& databases,
                                      const std::string& name);
/// Empty unless the session covers every database, and the server tells which have keys.
std::vector<std::uint32_t> databasesInUse(Session& session);

/// Watches each of these locks for `time`, so that it can be judged and released. The names may be masked.
std::vector<NamedLock> observeLocks(Session& session, const std::vector<std::string>& names, Millis time);

} // namespace herdlock::ops
