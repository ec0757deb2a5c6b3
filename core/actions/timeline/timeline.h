#pragma once

#include "monitor/history/history_store.h"

#include <stop_token>

/// A cache's history together with what operators did to it. Nothing here contacts a cache.
namespace herdlock::ops {

/// From the files on this machine.
Result<History> readTimeline(const Home& home, const Profile& cache, const HistoryQuery& query, WallTime now);

struct ShownTimeline {
    History history;
    bool isFromWatcher = false;
    std::optional<Error> watcherProblem{}; ///< Why only this machine's record is shown.
};

/// From the profile's watcher if it names one, with the notes and actions of this machine added.
Result<ShownTimeline> fetchTimeline(const Home& home, const Profile& cache, const HistoryQuery& query,
                                    WallTime now, const std::stop_token& stop);

/// Each saved profile, and each other cache that has a history or an entry in the audit log. A history that
/// cannot be read adds to `problems`.
Result<std::vector<Profile>> cachesWithTimelines(const Home& home, std::vector<Error>& problems);

/// Its session ids are masked.
Result<void> addNote(const Home& home, const Profile& cache, WallTime time, const QString& text, WallTime now);

} // namespace herdlock::ops
