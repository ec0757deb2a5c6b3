#pragma once

#include "diagnosis/history/series.h"
#include "diagnosis/locks/hold_times.h"
#include "monitor/history/history_event.h"

namespace herdlock::ops {

struct FamilyHoldTimes {
    QString family{};
    HoldTimes times{};     ///< Of those that ended normally.
    std::size_t stuck = 0; ///< The others, which were stale or were evicted.
    bool areExact = true;  ///< Otherwise some were held for longer than was seen.
    QString longestLock{}; ///< Masked.
    std::uint32_t database = 0;
};

/// What is wanted of a cache's history.
struct HistoryQuery {
    enum class Parts { Events, Figures, EventsAndFigures, HoldTimes, All };

    /// All for a name that is none of theirs.
    static Parts partsNamed(const QString& name);

    [[nodiscard]] bool wants(Parts part) const {
        return parts == part || parts == Parts::All ||
               (parts == Parts::EventsAndFigures && part != Parts::HoldTimes);
    }

    TimeSpan span{};
    Parts parts = Parts::All;
    std::optional<std::size_t> mostEpisodes{}; ///< The latest are kept.
};

QString nameOf(HistoryQuery::Parts parts);

/// What was recorded of one cache during some time.
struct History {
    /// The reverse of lines().
    static Result<History> fromLines(const QByteArray& lines);

    /// All that happened within its span, the oldest first.
    [[nodiscard]] std::vector<HistoryEvent> events() const;
    /// The whole of it as JSON Lines, for a window on another machine.
    [[nodiscard]] QByteArray lines() const;

    QString cache{};                     ///< Its name, or else its address.
    Series series{};                     ///< It has the span and the gaps even without the figures.
    std::vector<Episode> episodes{};     ///< Those that were open at any time of the span, the oldest first.
    bool lacksEpisodes = false;          ///< There are more than were asked for.
    std::vector<HistoryEvent> remarks{}; ///< Notes and actions.
    std::vector<FamilyHoldTimes> holdTimes{}; ///< The family with the most locks first.
};

/// Each with the name of its cache.
using CacheEvents = std::vector<std::pair<QString, HistoryEvent>>;
/// The oldest first.
CacheEvents eventsOfAll(const std::vector<History>& histories);

} // namespace herdlock::ops
