#pragma once

#include "diagnosis/locks/finished_lock.h"
#include "diagnosis/locks/short_leases.h"
#include "herdlock/store/url.h"

namespace herdlock::ops {

/// More are not followed.
inline constexpr std::size_t mostLocks = 50'000;

/// What a sweep did not look at, although nothing went wrong.
struct SweepCoverage {
    /// Each in a few words.
    [[nodiscard]] QStringList omissions(const Url& url) const;

    bool isDeep = false;
    std::size_t unreadNamed = 0; ///< Keys that are named like locks, in groups of which a sample was read.
    std::size_t unreadFree = 0;
};

/// The omissions of a sweep, in a sentence.
QString notLookedAt(const QStringList& omissions);

/// What one look at all followed locks gave.
struct LockSnapshot {
    std::vector<LockReport> locks{};     ///< Worst first.
    std::deque<FinishedLock> finished{}; ///< The latest first.
    std::vector<ShortLease> shortLeases{};
    std::vector<Error> unreadable{}; ///< Why some known locks are not among them.
    bool isOutage = false;           ///< There are known locks, and the server answered about none.
    std::optional<Error> unsaved{};  ///< Why ages will start again in the next run.
    SweepCoverage coverage{};        ///< Of the last sweep.
};

} // namespace herdlock::ops
