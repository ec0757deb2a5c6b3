#pragma once

#include "monitor/engine/cache_snapshot.h"
#include "monitor/history/history_store.h"
#include "monitor/session/session.h"

namespace herdlock::ops {

/// Collects a monitor's snapshots, and saves them as the cache's history. Any thread may call note(), which
/// does no I/O, and one at a time may call save().
class Recorder {
public:
    /// A kill loses no more than this.
    static constexpr Millis interval = 5s;

    enum class Then { GoesOn, Ends };

    /// `session` must outlive it.
    explicit Recorder(const Session& session);

    /// As EpisodeTracker::current() gave them in earlier runs. If they cannot be read, save() says why.
    [[nodiscard]] std::vector<Episode> recall() const;
    void note(const std::shared_ptr<const CacheSnapshot>& snapshot);
    /// What cannot be saved is kept for the next try, up to some minutes of figures and a thousand findings.
    Result<void> save(Then then);

private:
    void noteFigures(const CacheSnapshot& snapshot);
    void dropSurplus();

    const Session& m_session;
    const HistoryStore m_store;
    const qint64 m_id;
    std::optional<Instant> m_pruned;

    std::mutex m_mutex;
    Recording m_unsaved;
    std::optional<TimeSpan> m_watched; ///< Without a break, until the last look.
    std::shared_ptr<const CacheSnapshot> m_latest;
};

} // namespace herdlock::ops
