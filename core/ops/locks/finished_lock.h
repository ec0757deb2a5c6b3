#pragma once

#include "ops/locks/lock_report.h"

namespace herdlock::ops {

/// A lock that is no longer held.
struct FinishedLock {
    enum class Ending { Released, Expired, Evicted, ChangedHands };

    /// As it was last seen.
    static FinishedLock of(const LockReport& last, Ending ending);

    [[nodiscard]] QString endingText() const;
    [[nodiscard]] QString heldText() const;

    std::uint64_t number = 0; ///< Counts up, so that each has a name of its own.
    QString title{};
    QString holder{};
    QString convention{};
    std::optional<Verdict> verdict{}; ///< Nothing if it had gone before it could be read.
    Ending ending = Ending::Released;
    WallTime ended{};
    Millis held{};
    bool heldIsExact =
        false; ///< The server told of both its ends. Otherwise it was held for at least that long.
};

} // namespace herdlock::ops
