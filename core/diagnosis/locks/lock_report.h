#pragma once

#include "diagnosis/locks/verdict.h"

namespace herdlock::ops {

/// From `at` until the next mark, things stood like this.
struct TimelineMark {
    Instant at;
    Verdict verdict;
    GuardedValue::State value;
};

/// Possible locks that are named alike.
struct LockFamily {
    /// "100" or "about 100,000"
    [[nodiscard]] QString countText() const;

    QString title{}; ///< Such as `lock:user:*`, masked.
    std::size_t locks = 0;
    bool isEstimate = false; ///< Only a sample was read.
};

/// One taking of a lock, as last seen.
struct LockReport {
    [[nodiscard]] const LockIdentity& identity() const { return evidence.identity; }
    [[nodiscard]] Verdict verdict() const { return judgement.verdict; }
    [[nodiscard]] bool isOnlyPossible() const { return identity().kind == LockKind::Possible; }
    [[nodiscard]] bool isProblem() const {
        return isOnlyPossible() ? judgement.has(Reason::LooksAbandoned)
                                : verdict() != Verdict::Active && verdict() != Verdict::Leftover;
    }
    /// Whether there is a value that Herdlock could rebuild in its holder's place.
    [[nodiscard]] bool isRepairable() const {
        return identity().guards && identity().convention->regenerates && identity().kind != LockKind::Job;
    }
    /// The same, and with a recipe whose output the application is likely to read.
    [[nodiscard]] bool hasRepair() const {
        return isRepairable() && identity().recipe && !identity().convention->hasOwnFormat;
    }
    [[nodiscard]] bool hasSafeRelease() const { return identity().convention->insteadOfRelease.isEmpty(); }
    /// Unless its value says when it was taken, it may be older than its age.
    [[nodiscard]] bool ageIsExact() const { return identity().takenAt.has_value(); }
    [[nodiscard]] QString holderText() const;
    [[nodiscard]] QString ageText(Millis later = {}) const;
    /// The judgement's, in words.
    [[nodiscard]] QStringList reasons() const;
    [[nodiscard]] bool isSameInstance(const LockReport& other) const;
    /// The order in which an operator should look at locks.
    [[nodiscard]] bool isWorseThan(const LockReport& other) const;

    std::string name{};
    QString title{}; ///< The name for people, masked.
    Head head{};
    QString node{};
    Evidence evidence{};
    Judgement judgement{};
    Instant seen{};
    Millis fullLease{}; ///< From the token, or the longest TTL seen.
    std::uint32_t database = 0;
    /// Of the guarded key, if that is not the lock's.
    std::optional<std::uint32_t> valueDatabase{};
    std::vector<TimelineMark> timeline{};
    /// The tracker's number for this taking. 0 if it is not followed.
    std::uint64_t taking = 0;
    /// Null unless it is a possible lock with several others like it.
    std::shared_ptr<const LockFamily> family{};
};

} // namespace herdlock::ops
