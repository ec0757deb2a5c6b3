#pragma once

#include "ops/locks/verdict.h"

namespace herdlock::ops {

/// From `at` until the next mark, things stood like this.
struct TimelineMark {
    Instant at;
    Verdict verdict;
    GuardedValue::State value;
};

/// One instance of a lock, as last seen.
struct LockReport {
    [[nodiscard]] const LockIdentity& identity() const { return evidence.identity; }
    [[nodiscard]] Verdict verdict() const { return judgement.verdict; }
    [[nodiscard]] bool isProblem() const { return verdict() <= Verdict::Failed; }
    /// Whether there is a value that Herdlock could rebuild in its holder's place.
    [[nodiscard]] bool isRepairable() const { return identity().guards && identity().convention->regenerates; }
    /// The same, and with a recipe whose output the application is likely to read.
    [[nodiscard]] bool hasRepair() const {
        return isRepairable() && recipe && !identity().convention->hasOwnFormat;
    }
    /// Only our own locks say when they were taken. Any other may be older than its age.
    [[nodiscard]] bool ageIsExact() const { return identity().token.has_value(); }
    [[nodiscard]] QString holderText() const;
    [[nodiscard]] QString ageText(Millis later = {}) const;
    [[nodiscard]] bool isSameInstance(const LockReport& other) const;
    /// The order in which an operator should look at locks.
    [[nodiscard]] bool isWorseThan(const LockReport& other) const;

    std::string name{};
    QString title{}; ///< The name for people, masked.
    std::string value{};
    QString node{};
    Evidence evidence{};
    Judgement judgement{};
    Instant seen{};
    Millis fullLease{}; ///< From the token, or the longest TTL seen.
    std::optional<QString> recipe{};
    /// Of the guarded key, if that is not the connection's.
    std::optional<std::uint32_t> valueDatabase{};
    std::vector<TimelineMark> timeline{};
    /// Stands in for the instance where there is none.
    std::shared_ptr<Pin> pin{};
};

} // namespace herdlock::ops
