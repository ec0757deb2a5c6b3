#include "ui/lab/canvas.h"

namespace herdlock::ui {

void Canvas::setType(int pixels, bool bold) const {
    QFont font = painter.font();
    font.setPixelSize(pixels);
    font.setBold(bold);
    painter.setFont(font);
}

void Canvas::write(const QRectF& area, Tone tone, const QString& text, int flags) const {
    painter.setPen(colours.ink(tone));
    painter.drawText(area, flags | Qt::TextDontClip, text);
}

double Canvas::widthOf(const QString& text) const {
    return QFontMetricsF(painter.font()).horizontalAdvance(text);
}

QRectF Canvas::card(const QRectF& area) const {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(colours.line);
    painter.setBrush(colours.surface);
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    const double margin = std::min(area.height() / 16, 14.0);
    return area.adjusted(14, margin, -14, -margin);
}

void Canvas::bar(const QRectF& area, double share, Tone tone) const {
    painter.fillRect(area, colours.line);
    // The least that is not nothing must show.
    const double width = share > 0 ? std::clamp(area.width() * share, 2.0, std::max(area.width(), 2.0)) : 0;
    painter.fillRect(QRectF(area.topLeft(), QSizeF(width, area.height())), colours.ink(tone));
}

QRectF rowOf(const QSizeF& size, std::size_t count, std::size_t place) {
    const double pitch = (size.height() + Canvas::gap) / static_cast<double>(count);
    return {0, pitch * static_cast<double>(place), size.width(), pitch - Canvas::gap};
}

double secondsOf(Millis time) {
    return std::chrono::duration<double>(time).count();
}

} // namespace herdlock::ui
