#pragma once

#include "herdlock/store/duration.h"

#include <cstdint>
#include <optional>

namespace herdlock::ops::lab {

/// One thing that a client did or was told, as it happened in a run.
struct Step {
    enum class Kind : std::uint8_t {
        Hit,
        Miss,
        LockTaken,
        LockRefused,
        LockRenewed, ///< Or given its expiry, if it had none.
        BacksOff,    ///< The lock stays for a moment after a failure.
        LockReleased,
        Waits,
        CallsOrigin,
        OriginAnswers,
        OriginFails,
        Stored,
        Fenced, ///< Its lock is no longer its own.
        Wakes,  ///< It has waited, and now has the value.
        GetsNothing,
        Fails,
        Killed,
        Stalled,
        CacheDown,
    };

    Millis at;
    std::uint16_t client; ///< One past the last is the updater.
    std::uint16_t key;
    Kind kind;
};

/// The cache at one moment, by the writes that it has confirmed. All but the counts is about the first key.
struct CacheState {
    Millis valueLeft{}; ///< 0 while it is missing.
    std::optional<std::uint16_t> holder{};
    std::optional<Millis> leaseLeft{}; ///< Nothing for a lock without expiry.
    int cachedKeys = 0;
    int lockedKeys = 0;
    bool isDown = false;
};

} // namespace herdlock::ops::lab
