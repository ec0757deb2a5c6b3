#pragma once

#include "herdlock/guard/holder.h"

namespace herdlock {

/// What one read of a key gave.
struct CacheRead {
    std::optional<Value> value{};
    bool fresh = false; ///< Present, and not due.
    Ttl ttl{};          ///< If there was a window to hold it against.
};

/// One round trip.
Result<CacheRead> look(Store& store, std::string_view key, Window window);

/// What going for a key's lock gave. With neither a value nor a holder, somebody else is generating it.
struct LockAttempt {
    CacheRead read{};
    std::unique_ptr<Holder> holder{}; ///< Set when it falls to this caller to generate.
    std::optional<Error> problem{};   ///< Why a due value could not be refreshed.
};

/// Goes for the lock of a key that was seen missing or due. Never waits.
Result<LockAttempt> attemptLock(const Subject& subject, Window window, CacheRead read);

} // namespace herdlock
