#pragma once

#include "herdlock/guard/lock_token.h"
#include "herdlock/store/inspector.h"

#include <QString>

namespace herdlock::ops {

/// No lock's value is longer. A key with more is data, whatever its name.
inline constexpr std::size_t longestLockValue = 1024;

/// Whose rules a lock follows.
enum class Convention { Herdlock, Classic, Symfony, Redisson, Unknown };

/// For the command line's JSON: "herdlock", "classic" and so on.
QString nameOf(Convention convention);
QString titleOf(Convention convention);

/// What a lock's name and value tell by themselves.
struct LockIdentity {
    Convention convention = Convention::Unknown;
    std::optional<std::string> guards{};
    std::optional<LockToken> token{};
    std::optional<QString> holder{};
    /// Tells this taking of the lock from every other. A constant Redis lock without expiry has none.
    std::optional<QString> instance{};
};

/// Nothing if the key is no lock: its name, type and value must fit together. `guards` is what its name tells.
std::optional<LockIdentity> recognise(const Head& head, std::optional<std::string> guards);

/// Whether a key with a free name is worth reading to see if it is a lock.
bool mayBeFreeNamedLock(const KeyFacts& facts);

} // namespace herdlock::ops
