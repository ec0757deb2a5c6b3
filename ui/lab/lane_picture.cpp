#include "ui/lab/lane_picture.h"

#include "ui/lab/lane_charts.h"
#include "ui/lab/mechanism_picture.h"

namespace herdlock::ui {
namespace {

double figureAt(const lab::LaneFrame& lane, Millis time, const QString& name) {
    const lab::Sample* sample = lane.sampleAt(time);
    const auto figures = (sample == nullptr ? lab::Figures() : sample->totals).named();
    return std::ranges::find(figures, name, &std::pair<QString, double>::first)->second;
}

/// Less is better for each. A figure stands out only against another lane's, and by a wide margin.
Tone toneOfLead(double value, double least, double most) {
    if (most < 2 * least || most == 0) {
        return Tone::Plain;
    }
    if (value <= 1.2 * least) {
        return Tone::Good;
    }
    return value >= 0.8 * most ? Tone::Bad : Tone::Plain;
}

void paintLead(const Canvas& canvas, const QRectF& area, const Moment& moment, const QString& name) {
    std::vector<double> values;
    double scale = 1;
    for (const lab::LaneFrame& lane : moment.frame.lanes) {
        values.push_back(figureAt(lane, moment.time, name));
        scale = std::max(scale, figureAt(lane, moment.frame.elapsed, name));
    }
    const double value = figureAt(moment.lane, moment.time, name);
    const Tone tone = toneOfLead(value, std::ranges::min(values), std::ranges::max(values));
    const int type = std::clamp(static_cast<int>(area.height()) - 19, 17, 36);
    canvas.setType(type, true);
    const QRectF number(area.topLeft(), QSizeF(area.width(), type + 2));
    canvas.write(number, tone, moment.lane.samples.empty() ? "–" : lab::shownFigure(name, value),
                 Qt::AlignVCenter);
    if (const double left = canvas.widthOf(scale < 1000 ? "000" : "00,000") + 10; values.size() > 1) {
        canvas.bar({area.left() + left, number.center().y() - 4, area.width() - left, 8}, value / scale,
                   tone == Tone::Plain ? Tone::Muted : tone);
    }
    canvas.setType(12);
    canvas.write(area.translated(0, type + 1), Tone::Plain, lab::plainTitleOf(name));
}

void paintHeadline(const Canvas& canvas, const QRectF& area, const Moment& moment, const QStringList& leads) {
    constexpr double titleHeight = 23;
    canvas.setType(15, true);
    canvas.write(area, Tone::Plain, moment.lane.spec.title());
    const double height = std::min((area.height() - titleHeight) / static_cast<double>(leads.size()), 66.0);
    QRectF row(area.left(), area.top() + titleHeight + std::max(height - 56, 0.0), area.width(), height);
    for (const QString& name : leads) {
        paintLead(canvas, row, moment, name);
        row.translate(0, height);
    }
}

void paintLoad(const Canvas& canvas, const QRectF& area, const Moment& moment, TimeChart chart) {
    const QRectF plot = area - QMarginsF(36, 18, 6, 18);
    if (const auto trouble = moment.lane.forNextHolder; trouble && !moment.frame.over) {
        chart.title = trouble == lab::Trouble::Kill ? QObject::tr("The next holder is killed")
                                                    : QObject::tr("The next holder stalls");
    }
    canvas.setType(11);
    chart.paint(canvas.painter, plot, canvas.colours);
    if (moment.frame.over && moment.time < moment.frame.elapsed) {
        const double x = plot.left() + plot.width() * secondsOf(moment.time) / chart.seconds;
        canvas.painter.setPen(QPen(canvas.colours.text, 1.5));
        canvas.painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()));
    }
}

} // namespace

void paintLanes(const Canvas& canvas, const QSizeF& size, const lab::Frame& frame, Millis time,
                const QStringList& leads) {
    constexpr double headlineWidth = 186;
    constexpr double space = 14;
    const LaneCharts charts(frame, canvas.colours);
    for (std::size_t place = 0; const lab::LaneFrame& lane : frame.lanes) {
        const Moment moment{frame, lane, time};
        const QRectF inside = canvas.card(rowOf(size, frame.lanes.size(), place++));
        QRectF mechanism = inside.adjusted(headlineWidth + space, 0, 0, 0);
        QRectF load = mechanism;
        if (inside.height() > 0.3 * inside.width()) {
            mechanism.setHeight(inside.height() * 0.58);
            load.setTop(mechanism.bottom() + space / 2);
            load.setLeft(mechanism.height() > 170 ? inside.left() : load.left());
        } else {
            mechanism.setWidth(mechanism.width() * 0.64);
            load.setLeft(mechanism.right() + space / 2);
        }
        paintHeadline(canvas, {inside.topLeft(), QSizeF(headlineWidth, inside.height())}, moment, leads);
        paintMechanism(canvas, mechanism, moment);
        paintLoad(canvas, load, moment, charts.originOf(lane));
    }
}

} // namespace herdlock::ui
