#pragma once

#include "ui/health/measure.h"
#include "ui/timeline/timeline_entry.h"

namespace herdlock::ui {

/// The events and the charts of a history, one under the other on one axis of time. It is only a drawing, so
/// the same code serves the page and the report.
class TimelinePicture {
public:
    /// Enough for every chart. With less, the less telling ones are left out.
    static constexpr int fullHeight = 470;
    static constexpr int leastHeight = 172;

    TimelinePicture(const ops::Series& series, const std::vector<TimelineEntry>& entries, const QSizeF& size);

    /// All but what follows the pointer.
    void paint(QPainter& painter, const Colours& colours) const;
    void paintSelection(QPainter& painter, const Colours& colours, const ops::TimeSpan& selection) const;
    /// A line, with each chart's value at that time.
    void paintCursor(QPainter& painter, const Colours& colours, WallTime time) const;

    /// Kept within the series.
    [[nodiscard]] WallTime timeAt(double x) const;
    /// For a screen reader.
    [[nodiscard]] QString describe(WallTime time) const;

private:
    [[nodiscard]] double xOf(WallTime time) const;
    [[nodiscard]] QRectF laneOf(std::size_t index) const;
    void paintEntries(QPainter& painter, const Colours& colours) const;
    void paintAxis(QPainter& painter, const Colours& colours) const;

    const ops::Series& m_series;
    const std::vector<TimelineEntry>& m_entries;
    QRectF m_plot; ///< The events and all charts.
    std::vector<Measure> m_measures;
};

} // namespace herdlock::ui
