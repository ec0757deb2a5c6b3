#pragma once

#include "training/lab/frame.h"
#include "ui/common/colours.h"

#include <QPainter>

namespace herdlock::ui {

namespace lab = ops::lab;

/// What the lab's pictures are drawn with. The same code serves a widget and an SVG.
struct Canvas {
    static constexpr double gap = 10; ///< Between cards.

    void setType(int pixels, bool bold = false) const;
    void write(const QRectF& area, Tone tone, const QString& text, int flags = Qt::AlignLeft) const;
    [[nodiscard]] double widthOf(const QString& text) const;
    /// Gives the room inside it.
    [[nodiscard]] QRectF card(const QRectF& area) const;
    /// `share` of it is filled.
    void bar(const QRectF& area, double share, Tone tone) const;

    QPainter& painter;
    const Colours& colours;
};

/// One of `count` cards, one above the other.
QRectF rowOf(const QSizeF& size, std::size_t count, std::size_t place);
double secondsOf(Millis time);

} // namespace herdlock::ui
