#include "ui/common/badge.h"

#include <QPainter>

namespace herdlock::ui {
namespace {

constexpr int pillPadding = 11;
constexpr int pillMarkWidth = 13;

QFont pillFont(QFont font) {
    font.setPointSizeF(font.pointSizeF() * 0.9);
    font.setWeight(QFont::DemiBold);
    return font;
}

} // namespace

QSize Pill::size(const QFont& font) const {
    const QFontMetrics metrics(pillFont(font));
    return {metrics.horizontalAdvance(text) + (2 * pillPadding) + (marked ? pillMarkWidth : 0),
            metrics.height() + 7};
}

void Pill::paint(QPainter& painter, const QRect& rect, const QFont& font, const Colours& colours) const {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.wash(tone));
    painter.drawRoundedRect(rect, rect.height() / 2.0, rect.height() / 2.0);
    if (marked) {
        paintMark(painter, {rect.left() + pillPadding + 4.0, QRectF(rect).center().y()}, tone, colours);
    }
    painter.setPen(colours.ink(tone));
    painter.setFont(pillFont(font));
    painter.drawText(rect.adjusted(marked ? pillMarkWidth : 0, 0, 0, 0), Qt::AlignCenter, text);
    painter.restore();
}

void paintMark(QPainter& painter, const QPointF& centre, Tone tone, const Colours& colours) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.ink(tone));
    if (tone == Tone::Bad) {
        painter.drawRect(QRectF(-4, -4, 8, 8));
    } else if (tone == Tone::Warning) {
        painter.drawPolygon(QPolygonF({{-5, 4}, {5, 4}, {0, -5}}));
    } else if (tone == Tone::Accent) {
        painter.drawPolygon(QPolygonF({{-5, 0}, {0, 5}, {5, 0}, {0, -5}}));
    } else if (tone == Tone::Good) {
        painter.drawEllipse(QPointF(), 4.5, 4.5);
    } else {
        painter.setPen(QPen(colours.ink(tone), 1.4));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(QPointF(), 3.8, 3.8);
    }
    painter.restore();
}

Badge::Badge(const Pill& pill) {
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setPill(pill);
}

void Badge::setPill(const Pill& pill) {
    m_pill = pill;
    setAccessibleName(pill.text);
    // Showing a widget that has no parent yet would open a window.
    if (pill.text.isEmpty() || parentWidget() != nullptr) {
        setVisible(!pill.text.isEmpty());
    }
    updateGeometry();
    update();
}

void Badge::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    m_pill.paint(painter, rect(), font(), Colours::of(palette()));
}

void Mark::setTone(Tone tone) {
    m_tone = tone;
    update();
}

void Mark::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintMark(painter, QRectF(rect()).center(), m_tone, Colours::of(palette()));
}

} // namespace herdlock::ui
