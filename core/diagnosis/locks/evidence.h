#pragma once

#include "diagnosis/locks/lock_identity.h"

namespace herdlock::ops {

struct GuardedValue {
    enum class State { Unknown, Missing, Present };

    State state = State::Unknown;
    Ttl ttl{};
    bool hidesTtl = false;
    std::optional<Error> problem{}; ///< Why it could not be looked up.
};

/// Everything that was observed of one lock.
struct Evidence {
    /// It never expires, and its library does not come to ignore it either.
    [[nodiscard]] bool isEternal() const { return !ttl && !hidesTtl && !identity.convention->ignoredAfter; }
    [[nodiscard]] bool isValueMissing() const { return value.state == GuardedValue::State::Missing; }
    /// As a crash between SETNX and EXPIRE leaves it.
    [[nodiscard]] bool looksAbandoned() const {
        return isEternal() && identity.hasConnectionsName && isValueMissing() && !identity.looksLikeData &&
               (!changedHands || age() > identity.usual);
    }
    /// By its value if that tells, or else since it was first seen.
    [[nodiscard]] Millis age() const {
        return std::clamp(now - identity.takenAt.value_or(now), present, std::max(present, longestDuration));
    }

    LockIdentity identity{};
    WallTime now{};
    Ttl ttl{};
    /// The server does not tell it. A renewal then shows only in the stamp.
    bool hidesTtl = false;
    Millis tick{};

    /// For how long it has had this value at every look, in this run and in earlier ones.
    Millis present{};
    /// Others may have held it between those looks.
    bool hasGaps = false;
    /// For how long it is known not to have been written. Nothing if a write would go unnoticed.
    std::optional<Millis> unchanged{};
    /// If it was seen to be renewed: the longest that its holder may have taken between two renewals.
    std::optional<Millis> renewalInterval{};
    bool changedHands = false;  ///< Another taking of this lock was seen before it.
    bool isValueReused = false; ///< That one had the same value.

    /// Subscribers to its channel, or connections that have lately failed to take it. Nothing if the server
    /// does not tell.
    std::optional<std::size_t> waiters{};

    GuardedValue value{};
    bool valueRefreshed = false;           ///< Under this lock the value appeared, or its TTL jumped.
    std::optional<Millis> refreshWindow{}; ///< The recipe's.
};

} // namespace herdlock::ops
