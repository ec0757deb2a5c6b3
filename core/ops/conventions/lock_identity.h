#pragma once

#include "herdlock/guard/lock_token.h"
#include "ops/conventions/lock_names.h"

namespace herdlock::ops {

/// No lock's value is longer. A key with more is data, whatever its name.
inline constexpr std::size_t longestLockValue = 1024;

/// What a lock's name and value tell by themselves.
struct LockIdentity {
    std::shared_ptr<const Convention> convention = Convention::unknown();
    std::optional<std::string> guards{};
    /// For people, and masked: the guarded key, or words such as "the whole cache users".
    QString subject{};
    std::optional<LockToken> token{};
    std::optional<QString> holder{};
    /// Tells this taking of the lock from every other. A constant Redis lock without expiry has none.
    std::optional<QString> instance{};
    bool instanceIsToken = false; ///< So it stays the same when the lock is renewed.
    /// Nothing but `lock:` in mid-name makes it a lock, as in account:lock:42.
    bool mayBeData = false;
};

/// Nothing if the key is no lock: its name, type and value must fit together.
std::optional<LockIdentity> recognise(const LockNames& names, std::string_view name, const Head& head,
                                      ServerKind server);

/// Whether a key with a free name is worth reading to see if it is a lock.
bool mayBeFreeNamedLock(const KeyFacts& facts);

} // namespace herdlock::ops
