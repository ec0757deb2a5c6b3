#pragma once

#include "diagnosis/locks/evidence.h"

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

/// After this long a rebuild lock is stale without a declaration, because a mistake costs only one rebuild.
inline constexpr Millis longestRebuild = 5min;

enum class Reason {
    // Of a lock that Herdlock's library renews.
    GenerationFailed,
    RenewalsMissed,
    RenewalLate,
    RenewedOnTime,
    RenewalNotSeenYet,
    // Of any other.
    OnlyPossible,
    NoExpiry,
    ExpiryUnknown,
    ClearsByItself,
    IgnoredByLibrary,
    ValueStored,
    ValueFresh,
    Renewed,
    RenewalsStopped,
    ChangedHands,
    UnchangedTooLong,
    TakenTooLongAgo,
    WithinLimit,
    PresentAtEveryCheck,
    CannotBeWatched,
    NoTimeDeclared,
    OutlivedUsualTime,
    LooksAbandoned,
    BrokenFile,
    // Of both.
    SlowRebuild,
    ValueMissing,
    Waiters,
};

struct Judgement {
    [[nodiscard]] bool has(Reason reason) const { return std::ranges::count(reasons, reason) > 0; }

    Verdict verdict = Verdict::Active;
    bool blocking = false; ///< It guards the rebuild of a value that is missing, or has waiters.
    std::vector<Reason> reasons{};
};

Judgement judge(const Evidence& evidence);

/// How long another client's lock may stay unchanged before it is stale. Nothing if it never is.
std::optional<Millis> limitOf(const LockIdentity& lock);
/// For a lock that only the gaps between checks keep from being stale: how much more watching would settle it.
std::optional<Millis> timeToSettle(const Evidence& evidence);

} // namespace herdlock::ops
