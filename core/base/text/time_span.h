#pragma once

#include "base/text/display.h"

namespace herdlock::ops {

/// A stretch of time, with both of its ends.
struct TimeSpan {
    /// Each end is a duration ago, a time of day or an ISO time. Without them it is the last 24 hours.
    static Result<TimeSpan> parse(const std::optional<QString>& since, const std::optional<QString>& until,
                                  WallTime now);

    bool operator==(const TimeSpan&) const = default;

    [[nodiscard]] Millis length() const { return until - from; }
    [[nodiscard]] bool contains(WallTime time) const { return from <= time && time <= until; }
    [[nodiscard]] bool overlaps(const TimeSpan& other) const {
        return from <= other.until && other.from <= until;
    }

    WallTime from{};
    WallTime until{};
};

/// A duration ago, the last time that it was this time of day, or an ISO time. One without a zone is local.
Result<WallTime> parseTime(const QString& text, WallTime now);

/// In UTC, with milliseconds.
QString isoText(WallTime time);
/// In local time: "2026-03-01 03:10:05".
QString displayDateTime(WallTime time);
/// The same, and the second end without its date if that is the same.
QString displayText(const TimeSpan& span);

/// Since 1970, as times are stored.
inline qint64 millisOf(WallTime time) {
    return time.time_since_epoch().count();
}
inline WallTime wallTimeOf(qint64 millis) {
    return WallTime(Millis(millis));
}

} // namespace herdlock::ops
