#include "ui/lab/figure_picture.h"

#include "ui/common/fact_list.h"
#include "ui/lab/lane_charts.h"

namespace herdlock::ui {
namespace {

std::vector<Fact> figuresOf(const lab::LaneFrame& lane) {
    const lab::Figures figures = lane.figures();
    const auto count = [](int number) { return QString("%L1").arg(number); };
    std::vector<Fact> facts{
        {QObject::tr("Database calls"), count(figures.originCalls)},
        {QObject::tr("Most at once"), count(figures.peak)},
        {QObject::tr("p50 latency"), lab::shownLatency(figures.p50)},
        {QObject::tr("p99 latency"), lab::shownLatency(figures.p99)},
        {QObject::tr("Requests"), count(figures.requests)},
        {QObject::tr("Unanswered"), count(figures.unfinished)},
        {QObject::tr("Errors"), count(figures.errors), figures.errors > 0 ? Tone::Bad : Tone::Plain},
        {QObject::tr("Empty answers"), count(figures.empty), figures.empty > 0 ? Tone::Warning : Tone::Plain}};
    for (Fact& fact : facts) {
        fact.value = lane.samples.empty() ? "–" : fact.value;
    }
    return facts;
}

void paintFacts(const Canvas& canvas, const QRectF& area, const lab::LaneFrame& lane) {
    constexpr int columns = 4;
    constexpr double titleHeight = 24;
    canvas.setType(15, true);
    canvas.write(area, Tone::Plain, lane.spec.title());
    const double rowHeight = std::min((area.height() - titleHeight) / 2, 54.0);
    for (int place = 0; const Fact& fact : figuresOf(lane)) {
        const auto [row, column] = std::div(place++, columns);
        const QRectF cell = area.translated(column * area.width() / columns, titleHeight + row * rowHeight);
        canvas.setType(11);
        canvas.write(cell, Tone::Muted, fact.name);
        canvas.setType(16, true);
        canvas.write(cell.translated(0, 13), fact.tone, fact.value);
    }
}

} // namespace

void paintAllFigures(const Canvas& canvas, const QSizeF& size, const lab::Frame& frame) {
    constexpr double factsWidth = 330;
    const LaneCharts charts(frame, canvas.colours);
    for (std::size_t place = 0; const lab::LaneFrame& lane : frame.lanes) {
        const QRectF inside = canvas.card(rowOf(size, frame.lanes.size(), place++));
        paintFacts(canvas, {inside.topLeft(), QSizeF(factsWidth, inside.height())}, lane);
        const QRectF room = inside.adjusted(factsWidth, 0, -6, 0);
        const bool areStacked = room.height() > 150;
        const QRectF first(room.topLeft(), areStacked ? QSizeF(room.width(), room.height() / 2)
                                                      : QSizeF(room.width() / 2, room.height()));
        const QRectF second = first.translated(room.bottomRight() - first.bottomRight());
        constexpr QMarginsF labels(44, 18, 0, 18);
        canvas.setType(11);
        charts.originOf(lane).paint(canvas.painter, first - labels, canvas.colours);
        charts.latencyOf(lane).paint(canvas.painter, second - labels, canvas.colours);
    }
}

QString describeLane(const lab::LaneFrame& lane) {
    QStringList parts;
    for (const Fact& fact : figuresOf(lane)) {
        parts += fact.name + " " + fact.value;
    }
    return lane.spec.title() + ": " + parts.join(", ") + ".";
}

} // namespace herdlock::ui
