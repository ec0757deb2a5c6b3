#pragma once

#include "diagnosis/history/episode.h"
#include "monitor/engine/hearing.h"

namespace herdlock::ops {

/// Our own load on a cache, over the last few seconds.
struct LoadRate {
    int commandsPerSecond = 0;
    double coreShare = 0; ///< Of the busiest node.
};

/// All that a monitor knows of a cache at one moment. Its large parts are shared with the snapshot before.
struct CacheSnapshot {
    enum class Part { Server, Locks, WatchedKeys };

    /// Until then, no finding is no good news.
    [[nodiscard]] bool hasSeenAll() const { return !history->nodes().empty() && sweep(); }
    /// That of the worst finding. Nothing if there are only notices, which leave the cache well.
    [[nodiscard]] std::optional<Finding::Severity> severity() const;

    [[nodiscard]] Look look() const { return {findings, *history, databases, url, masks, taken, search}; }

    /// Empty for one that has not been looked at.
    [[nodiscard]] const DatabaseSnapshot& in(std::uint32_t database) const;
    /// The URL's.
    [[nodiscard]] const DatabaseSnapshot& own() const { return in(url.database); }

    // These are of all databases together.
    /// Worst first.
    [[nodiscard]] std::vector<const LockReport*> locks() const;
    [[nodiscard]] VerdictCounts verdictCounts() const;
    /// Fails if the URL's own database could not be swept. Another that could not be is a gap.
    [[nodiscard]] std::optional<FinishedSweep> sweep() const;
    [[nodiscard]] std::vector<Error> unreadable() const;
    /// Why some locks may be missing.
    [[nodiscard]] std::vector<Error> gaps() const;
    /// What was not searched for locks although nothing went wrong, each in a few words.
    [[nodiscard]] QStringList omissions() const;

    Url url{};                   ///< Without its passwords.
    Part renewed = Part::Server; ///< The one that has been read since the snapshot before.
    WallTime taken{};
    Masks masks{};
    QString search{}; ///< See Look.

    Result<ServerInfo> server{};
    LoadRate load{};
    std::shared_ptr<const HealthHistory> history{};

    DatabaseSnapshots databases{};
    Hearing hearing{};
    Millis pollInterval = 1s;
    std::optional<Error> watchListProblem{};

    std::vector<Finding> findings{}; ///< Worst first. Those of the kind Unseen say what could not be seen.
    std::vector<Finding> alarms{};   ///< The critical ones that are new in this snapshot.
    std::vector<Episode> episodes{}; ///< See EpisodeTracker::current().
    std::vector<Episode> changes{};  ///< Those that this snapshot opens or resolves.
    std::vector<FinishedLock> justFinished{}; ///< The locks whose end is new in this snapshot.
};

} // namespace herdlock::ops
