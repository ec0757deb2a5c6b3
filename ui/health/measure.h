#pragma once

#include "diagnosis/health/figures.h"
#include "diagnosis/history/series.h"
#include "ui/common/time_chart.h"

namespace herdlock::ui {

struct Readout {
    QString value{};
    QString note{};
    Tone tone = Tone::Plain;
    QString when{}; ///< Follows the title.
};

/// What one chart of a cache's history shows: a figure, or the locks stacked by verdict with the worst at the
/// bottom.
class Measure {
public:
    explicit Measure(ops::FigureId id) : m_id(id) {}
    static Measure locks() { return {}; }

    [[nodiscard]] QString title() const;
    [[nodiscard]] const char* name() const;
    [[nodiscard]] TimeChart chartOf(const ops::Series& series, const Colours& colours) const;
    [[nodiscard]] Readout readoutOf(const ops::HealthSample& sample) const;
    /// Also says why there is none.
    [[nodiscard]] Readout readoutAt(const ops::Series& series, WallTime time) const;

private:
    Measure() = default;

    std::optional<ops::FigureId> m_id;
};

/// From the start of the series, as a TimeChart counts.
double secondsInto(const ops::Series& series, WallTime time);

} // namespace herdlock::ui
