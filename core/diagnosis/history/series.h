#pragma once

#include "base/text/time_span.h"
#include "diagnosis/health/health_history.h"

#include <QJsonArray>

namespace herdlock::ops {

/// Time in which no program was watching, but for short looks such as those of `check`.
struct Gap {
    [[nodiscard]] QString text() const;

    TimeSpan span{};
    std::size_t looks = 0;
};

/// The time of which gapsBetween() has to be told.
TimeSpan marginAround(const TimeSpan& span, WallTime now);
/// The gaps that these stretches of watching leave in `span`. They must be in order.
std::vector<Gap> gapsBetween(const std::vector<TimeSpan>& watched, const TimeSpan& span, WallTime now);

/// A cache's figures over some time, in even steps.
struct Series {
    /// Without samples, and with the step that draws this span in a few hundred points.
    static Series over(const TimeSpan& span, Millis leastStep = 2s);

    /// Into the step that it falls in. Samples must come in order.
    void add(const HealthSample& sample);
    /// For a span that ends later. Nobody is known to have watched since.
    void moveTo(const TimeSpan& later);
    /// Takes the steps of which a running monitor knows more, and closes the gaps that it has watched.
    void completeFrom(const HealthHistory& live);
    /// Null if there is none near that time.
    [[nodiscard]] const HealthSample* at(WallTime time) const;
    [[nodiscard]] Millis unwatched() const;
    /// A long step with an outage in it still has the figures of the rest of its time.
    [[nodiscard]] bool hasFigures(const HealthSample& sample) const {
        return !sample.broken || (step >= 30s && sample.delta.span > 0ms);
    }
    /// How far apart two samples may be, and still be neighbours.
    [[nodiscard]] Millis reach() const { return step + 5s; }

    TimeSpan span{};
    Millis step = 2s;
    std::vector<HealthSample> samples{}; ///< The oldest first. Steps without a look are missing.
    std::vector<Gap> gaps{};
};

/// Without its start. The order of the numbers is part of the history's format.
QJsonArray jsonOf(const HealthSample& sample);
HealthSample sampleIn(const QJsonArray& stored, WallTime start);

} // namespace herdlock::ops
