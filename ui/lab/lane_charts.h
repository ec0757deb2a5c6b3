#pragma once

#include "ui/common/time_chart.h"
#include "ui/lab/canvas.h"

namespace herdlock::ui {

/// The charts of a frame's lanes, on axes that they all share.
class LaneCharts {
public:
    LaneCharts(const lab::Frame& frame, const Colours& colours);

    [[nodiscard]] double mostCalls() const { return m_mostCalls; }
    [[nodiscard]] TimeChart originOf(const lab::LaneFrame& lane) const;
    [[nodiscard]] TimeChart latencyOf(const lab::LaneFrame& lane) const;

private:
    const lab::Setup& m_setup;
    const Colours& m_colours;
    double m_mostCalls = 0;
    double m_slowest = 0;
};

} // namespace herdlock::ui
