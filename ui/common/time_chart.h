#pragma once

#include "ui/common/colours.h"

#include <QPainter>

#include <functional>
#include <optional>

namespace herdlock::ui {

/// One quantity over time. It is only a drawing, so the same code serves a widget and an SVG.
struct TimeChart {
    struct Event {
        double from;
        double to;
        QString caption;
    };
    struct Limit {
        double value;
        QString caption;
    };

    struct Layer {
        QList<QPointF> points;
        QColor ink;
    };

    /// The least round number that is not below `value`.
    static double roundedUp(double value);

    /// Hatched, so that it cannot pass for calm.
    static void paintGap(QPainter& painter, const QRectF& band, const Colours& colours);

    /// The title goes above `plot`, the values to its left, and the times below it.
    void paint(QPainter& painter, const QRectF& plot, const Colours& colours) const;

    QString title{};
    QList<QPointF> points{}; ///< Seconds, and the value. One that is not a number makes a gap.
    double seconds = 1;
    double top = 1;
    QColor ink{};
    std::function<QString(double)> valueText{};
    std::optional<Limit> limit{};
    std::vector<Event> events{};
    bool showsTimes = true;
    double lineWidth = 1.8;
    std::vector<Layer> stack{};                    ///< Parts of a whole, as running sums, the greatest first.
    std::vector<std::pair<double, double>> gaps{}; ///< From and until when nobody was watching.
    std::vector<std::pair<double, double>> outages{};
};

} // namespace herdlock::ui
