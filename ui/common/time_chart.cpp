#include "ui/common/time_chart.h"

#include <QPainterPath>

#include <cmath>
#include <span>

namespace herdlock::ui {
namespace {

/// The highest point of each pixel's column, so that a long run costs no more to draw and loses no spike.
QPolygonF thinned(std::span<const QPointF> points, const QTransform& toPlot) {
    QPolygonF line;
    for (const QPointF& point : points) {
        const QPointF placed = toPlot.map(point);
        if (line.isEmpty() || placed.x() - line.back().x() >= 1) {
            line += placed;
        } else {
            line.back().setY(std::min(line.back().y(), placed.y()));
        }
    }
    return line;
}

void paintLine(QPainter& painter, const QList<QPointF>& points, const QTransform& toPlot, const QPen& pen,
               const QColor& fill) {
    const double floor = toPlot.map(QPointF()).y();
    for (auto start = points.begin(); start != points.end();) {
        const auto gap =
            std::find_if(start, points.end(), [](const QPointF& point) { return std::isnan(point.y()); });
        if (QPolygonF line = thinned({start, gap}, toPlot); !line.isEmpty()) {
            // A point by itself would not show.
            if (line.size() == 1) {
                line.prepend(line.front() - QPointF(2, 0));
            }
            painter.setPen(Qt::NoPen);
            painter.setBrush(fill);
            painter.drawPolygon(QPolygonF(line)
                                << QPointF(line.back().x(), floor) << QPointF(line.front().x(), floor));
            painter.setPen(pen);
            painter.drawPolyline(line);
        }
        start = gap == points.end() ? gap : gap + 1;
    }
}

void paintEvents(QPainter& painter, const QRectF& plot, const TimeChart& chart, const Colours& colours) {
    const double lineHeight = painter.fontMetrics().height();
    const auto xOf = [&](double time) {
        return plot.left() + plot.width() * std::min(time / chart.seconds, 1.0);
    };
    // How far each line of captions is taken. One that finds no room is left out.
    std::vector<double> taken(static_cast<std::size_t>(std::max(plot.height() / lineHeight, 1.0)));
    for (const auto& [from, to, caption] : chart.events) {
        const double x = xOf(from);
        painter.fillRect(QRectF(x, plot.top(), xOf(to) - x, plot.height()), colours.wash(Tone::Accent));
        painter.setPen(QPen(colours.accent, 1.2));
        painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()));
        const double width = painter.fontMetrics().horizontalAdvance(caption);
        const double left = x + 4 + width > plot.right() ? x - 4 - width : x + 4;
        if (const auto line = std::ranges::find_if(taken, [&](double end) { return end < left; });
            line != taken.end()) {
            *line = left + width;
            painter.drawText(
                QPointF(left, plot.top() + (static_cast<double>(line - taken.begin()) + 0.9) * lineHeight),
                caption);
        }
    }
}

} // namespace

double TimeChart::roundedUp(double value) {
    const double decade = std::pow(10, std::floor(std::log10(value)));
    constexpr std::array<double, 5> steps{1, 2, 4, 6, 10};
    return decade * *std::ranges::lower_bound(steps, std::min(value / decade, 10.0));
}

// As lines, because an SVG takes no pattern brush, and no clipping.
void TimeChart::paintGap(QPainter& painter, const QRectF& band, const Colours& colours) {
    constexpr double spacing = 9;
    QColor shade = colours.muted;
    shade.setAlphaF(band.width() < spacing ? 0.3F : 0.06F);
    painter.fillRect(band, shade);
    shade.setAlphaF(0.16F);
    painter.setPen(QPen(shade, 1));
    QPainterPath lines;
    for (int line = qFloor((band.left() - band.height()) / spacing); line * spacing < band.right(); ++line) {
        const double foot = line * spacing;
        const double from = std::max(foot, band.left());
        if (const double to = std::min(foot + band.height(), band.right()); from < to) {
            lines.moveTo(from, band.bottom() - (from - foot));
            lines.lineTo(to, band.bottom() - (to - foot));
        }
    }
    painter.strokePath(lines, painter.pen());
}

void TimeChart::paint(QPainter& painter, const QRectF& plot, const Colours& colours) const {
    const QTransform toPlot(plot.width() / seconds, 0, 0, -plot.height() / top, plot.left(), plot.bottom());
    const double lineHeight = painter.fontMetrics().height();
    const auto write = [&](const QPointF& at, Qt::Alignment alignment, const QString& text) {
        constexpr double room = 400;
        painter.setPen(colours.muted);
        const double shift = alignment == Qt::AlignRight ? room : room / 2;
        painter.drawText(QRectF(at.x() - (alignment == Qt::AlignLeft ? 0 : shift), at.y() - lineHeight / 2,
                                room, lineHeight),
                         static_cast<int>(alignment), text);
    };
    const auto rule = [&](double value, const QPen& pen) {
        painter.setPen(pen);
        painter.drawLine(toPlot.map(QLineF(0, value, seconds, value)));
    };
    for (const auto& [from, until] : gaps) {
        paintGap(painter, toPlot.mapRect(QRectF(from, 0, until - from, top)), colours);
    }
    for (const auto& [from, until] : outages) {
        painter.fillRect(toPlot.mapRect(QRectF(from, 0, until - from, top)), colours.wash(Tone::Bad));
    }
    write(plot.topLeft() - QPointF(0, lineHeight * 0.65), Qt::AlignLeft, title);
    for (const double value : {0.0, top / 2, top}) {
        if (value != top / 2 || plot.height() > 4 * lineHeight) {
            rule(value, colours.line);
            write(toPlot.map(QPointF(0, value)) - QPointF(7, 0), Qt::AlignRight,
                  value == 0 ? "0" : valueText(value));
        }
    }
    const double step = roundedUp(seconds * 4 * lineHeight / plot.width());
    for (int tick = 0; showsTimes && tick * step <= seconds; ++tick) {
        write(toPlot.map(QPointF(tick * step, 0)) + QPointF(0, lineHeight * 0.8), Qt::AlignHCenter,
              QObject::tr("%L1 s").arg(tick * step));
    }

    const auto penOf = [this](const QColor& colour) {
        return QPen(colour, lineWidth, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin);
    };
    QColor wash = ink;
    wash.setAlphaF(0.2F);
    paintLine(painter, points, toPlot, penOf(ink), wash);
    for (const Layer& layer : stack) {
        wash = layer.ink;
        wash.setAlphaF(0.35F);
        // Each covers the one before it, so that their colours do not mix.
        paintLine(painter, layer.points, toPlot, Qt::NoPen, colours.surface);
        paintLine(painter, layer.points, toPlot, penOf(layer.ink), wash);
    }
    if (limit) {
        rule(limit->value, QPen(colours.muted, 1, Qt::DashLine));
        write(toPlot.map(QPointF(seconds, limit->value)) - QPointF(2, lineHeight * 0.55), Qt::AlignRight,
              limit->caption);
    }
    paintEvents(painter, plot, *this, colours);
}

} // namespace herdlock::ui
