#pragma once

#include "diagnosis/health/finding.h"
#include "diagnosis/health/watched_key.h"
#include "diagnosis/locks/lock_index.h"

namespace herdlock::ops {

/// Our own load on a cache, over the last few seconds.
struct LoadRate {
    int commandsPerSecond = 0;
    double coreShare = 0; ///< Of the busiest node.
};

/// All that a monitor knows of a cache at one moment. Its large parts are shared with the snapshot before.
struct CacheSnapshot {
    enum class Part { Server, Locks, WatchedKeys };
    struct Sweep {
        Result<ScanSummary> summary;
        Instant finished;
    };

    /// Until then, no finding is no good news.
    [[nodiscard]] bool hasSeenAll() const { return !history->nodes().empty() && sweep; }
    [[nodiscard]] bool isWatched(std::string_view key) const {
        return std::ranges::count(watched, key, &WatchedKey::name) != 0;
    }

    Part renewed = Part::Server; ///< The one that has been read since the snapshot before.

    Result<ServerInfo> server{};
    LoadRate load{};
    std::shared_ptr<const HealthHistory> history{};

    /// In an outage, the last that were known.
    std::shared_ptr<const LockIndex> locks = std::make_shared<LockIndex>();
    std::vector<Error> unreadable{}; ///< Why known locks are missing from `locks`, or why those are old.
    std::optional<Sweep> sweep{};    ///< The last one that `locks` reflects.
    Result<std::shared_ptr<const ExpiryForecast>> forecast{}; ///< Null before the first.
    /// Why locks that are shorter than a sweep may be missed. Nothing while the server tells of them.
    std::optional<QString> whyNoEvents{};
    Millis pollInterval = 1s;

    std::vector<WatchedKey> watched{};
    std::optional<Error> watchListProblem{};

    std::vector<Finding> findings{}; ///< Worst first. Those of the kind Unseen say what could not be seen.
    std::vector<Finding> alarms{};   ///< The critical ones that are new in this snapshot.
};

} // namespace herdlock::ops
