#pragma once

#include "diagnosis/locks/lock_report.h"

#include <deque>
#include <set>

namespace herdlock::ops {

/// A lock that is no longer held.
struct FinishedLock {
    enum class Ending { Released, Expired, Evicted, ChangedHands };

    /// As it was last seen.
    static FinishedLock of(const LockReport& last, Ending ending);

    /// Otherwise its time says nothing of how long a live holder needs.
    [[nodiscard]] bool endedNormally() const { return verdict != Verdict::Stale && ending != Ending::Evicted; }
    [[nodiscard]] QString endingText() const;
    [[nodiscard]] QString heldText() const;

    std::uint64_t number = 0; ///< Counts up, so that each has a name of its own.
    std::string name{};
    QString title{};
    /// The pattern of its declaration, or else its title with a star for each id.
    QString family{};
    /// Of the convention or the connection that names it. There are few of these, and none is made of a key.
    QString pattern{};
    std::uint32_t database = 0;
    QString holder{};
    QString convention{};
    std::optional<Verdict> verdict{}; ///< Nothing if it had gone before it could be read.
    bool wasOnlyPossible = false;
    Ending ending = Ending::Released;
    WallTime ended{};
    Millis held{};
    bool heldIsExact =
        false; ///< The server told of both its ends. Otherwise it was held for at least that long.
};

/// The locks that ended last, the latest first. Not thread-safe.
class FinishedLocks {
public:
    static constexpr std::size_t capacity = 1000;

    void add(FinishedLock lock);
    [[nodiscard]] const std::deque<FinishedLock>& all() const { return m_locks; }
    [[nodiscard]] bool has(const std::string& name) const { return m_names.contains(name); }

private:
    std::deque<FinishedLock> m_locks;
    std::multiset<std::string> m_names;
};

} // namespace herdlock::ops
