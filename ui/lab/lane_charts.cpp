#include "ui/lab/lane_charts.h"

namespace herdlock::ui {

LaneCharts::LaneCharts(const lab::Frame& frame, const Colours& colours)
    : m_setup(frame.setup), m_colours(colours) {
    double calls = m_setup.capacity * 1.5;
    // A wait that nobody notices must not fill the chart.
    double slowest = 2 * lab::Latency(std::max(m_setup.originTime, lab::longWait)).count();
    for (const lab::LaneFrame& lane : frame.lanes) {
        calls = std::max<double>(calls, lane.figures().peak);
        for (const lab::Sample& sample : lane.samples) {
            slowest = std::max(slowest, sample.slowest.count());
        }
    }
    m_mostCalls = TimeChart::roundedUp(calls);
    m_slowest = TimeChart::roundedUp(slowest);
}

TimeChart LaneCharts::originOf(const lab::LaneFrame& lane) const {
    TimeChart chart{.title = QObject::tr("Database calls at once"),
                    .seconds = secondsOf(m_setup.duration),
                    .top = m_mostCalls,
                    .ink = m_colours.ink(lane.figures().peak > m_setup.capacity ? Tone::Bad : Tone::Good),
                    .valueText = [](double calls) { return QString("%L1").arg(calls); },
                    .limit = {{static_cast<double>(m_setup.capacity), QObject::tr("capacity")}}};
    for (const lab::Sample& sample : lane.samples) {
        chart.points.emplace_back(secondsOf(sample.at), sample.atOrigin);
    }
    for (const lab::Mark& mark : lane.marks) {
        chart.events.push_back({secondsOf(mark.at), secondsOf(mark.at + mark.lasts), captionOf(mark.trouble)});
    }
    return chart;
}

TimeChart LaneCharts::latencyOf(const lab::LaneFrame& lane) const {
    TimeChart chart{.title = QObject::tr("Slowest request"),
                    .seconds = secondsOf(m_setup.duration),
                    .top = m_slowest,
                    .ink = m_colours.muted,
                    .valueText = [](double ms) { return lab::shownLatency(lab::Latency(ms)); }};
    for (const lab::Sample& sample : lane.samples) {
        chart.points.emplace_back(secondsOf(sample.at), sample.slowest.count());
    }
    for (const lab::Mark& mark : lane.marks) {
        chart.events.push_back({secondsOf(mark.at), secondsOf(mark.at + mark.lasts), {}});
    }
    return chart;
}

} // namespace herdlock::ui
