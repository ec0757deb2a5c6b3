#include "ui/health/chart_card.h"

#include <QKeyEvent>
#include <QPainter>

namespace herdlock::ui {
namespace {

constexpr int cardMargin = 13;

QFont resized(QFont font, double points, QFont::Weight weight) {
    font.setPointSizeF(points);
    font.setWeight(weight);
    return font;
}

} // namespace

ChartCard::ChartCard(QString title, const char* name) : m_title(std::move(title)) {
    setObjectName(name);
    setAccessibleName(m_title);
    setProperty("look", "card");
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setMinimumSize(190, 114);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
}

void ChartCard::setPosition(std::optional<double> position) {
    m_position = position;
    redraw();
}

void ChartCard::redraw() {
    const Readout shown = readout();
    setAccessibleDescription(QStringList{shown.value, shown.note, shown.when}.join(' ').simplified());
    update();
}

QRectF ChartCard::plot() const {
    return QRectF(rect()).adjusted(56, 62, -cardMargin, -25);
}

void ChartCard::paintCaption(QPainter& painter, const QRectF& plot, double position, const QString& text) {
    const double width = painter.fontMetrics().horizontalAdvance(text);
    const double left = std::clamp(plot.left() + plot.width() * position - width / 2, plot.left(),
                                   std::max(plot.left(), plot.right() - width));
    painter.drawText(QPointF(left, plot.bottom() + painter.fontMetrics().ascent() + 5), text);
}

void ChartCard::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    const Colours& colours = Colours::of(palette());
    const Readout shown = readout();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto write = [&](const QPointF& at, const QFont& font, Tone tone, const QString& text) {
        painter.setFont(font);
        painter.setPen(colours.ink(tone));
        painter.drawText(
            at, painter.fontMetrics().elidedText(text, Qt::ElideRight, width() - cardMargin - qRound(at.x())));
        return at + QPointF(painter.fontMetrics().horizontalAdvance(text) + 7, 0);
    };
    const QFont small = resized(font(), 9, QFont::Normal);
    write(write({cardMargin, 22}, small, Tone::Muted, m_title), small, Tone::Accent, shown.when);
    write(write({cardMargin, 45}, resized(font(), 14, QFont::Bold), shown.tone, shown.value), small,
          Tone::Muted, shown.note);

    painter.setFont(resized(font(), 8, QFont::Normal));
    paintPlot(painter, plot(), colours);
}

void ChartCard::point(std::optional<double> position) {
    setPosition(position);
    emit pointed(position);
}

void ChartCard::mouseMoveEvent(QMouseEvent* event) {
    const QRectF area = plot();
    const double along = (event->position().x() - area.left()) / area.width();
    point(along < 0 ? std::nullopt : std::optional(std::min(along, 1.0)));
}

void ChartCard::focusOutEvent(QFocusEvent* event) {
    point(std::nullopt);
    QFrame::focusOutEvent(event);
}

void ChartCard::keyPressEvent(QKeyEvent* event) {
    constexpr double step = 1.0 / 60;
    if (event->key() == Qt::Key_Left) {
        point(std::max(m_position.value_or(1 + step / 2) - step, step / 2));
    } else if (event->key() == Qt::Key_Right) {
        point(std::min(m_position.value_or(-step / 2) + step, 1 - step / 2));
    } else if (event->key() == Qt::Key_Escape) {
        point(std::nullopt);
    } else {
        QFrame::keyPressEvent(event);
    }
}

} // namespace herdlock::ui
