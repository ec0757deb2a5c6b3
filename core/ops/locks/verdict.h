#pragma once

#include "ops/conventions/lock_identity.h"

#include <QStringList>

namespace herdlock::ops {

/// Worst first.
enum class Verdict { Stale, Suspect, Failed, Active, Leftover };

/// For the command line's JSON: "stale" and so on.
QString nameOf(Verdict verdict);
QString titleOf(Verdict verdict);
/// The holder may well be alive.
constexpr bool needsForce(Verdict verdict) {
    return verdict == Verdict::Active || verdict == Verdict::Suspect;
}

struct GuardedValue {
    enum class State { Unknown, Missing, Present };

    State state = State::Unknown;
    Ttl ttl{};
    bool hidesTtl = false;
};

inline constexpr Millis defaultExpectedTime = 20s;

/// Everything that was observed of one instance of a lock.
struct Evidence {
    [[nodiscard]] bool isEternal() const { return !ttl && !hidesTtl; }

    LockIdentity identity{};
    Ttl ttl{};
    /// For a Herdlock lock from its token; for any other, how long this instance has been watched.
    Millis age{};
    /// How long this instance has been watched. Nothing if it cannot be told from a successor.
    std::optional<Millis> watched{};
    bool renewing = false; ///< Its expiry was seen to move, and recently.
    GuardedValue value{};
    bool valueRefreshed = false;           ///< Under this lock the value appeared, or its TTL jumped.
    std::optional<Millis> refreshWindow{}; ///< The recipe's.
    Millis expected = defaultExpectedTime;
    Millis tick{};
    /// The server does not tell it. A renewal then shows only in the stamp, which every write changes.
    bool hidesTtl = false;
    std::optional<std::uint64_t> stamp{};
    Millis unchanged{}; ///< How long the stamp has been seen to stay.
};

struct Judgement {
    Verdict verdict = Verdict::Active;
    bool blocking = false; ///< The guarded value is missing, so callers are waiting on this lock.
    QStringList reasons{};
};

Judgement judge(const Evidence& evidence);

} // namespace herdlock::ops
