#include "ui/health/history_card.h"

namespace herdlock::ui {

void HistoryCard::display(const ops::HealthSample& now) {
    m_now = now;
    redraw();
}

Readout HistoryCard::readout() const {
    if (const auto along = position()) {
        return m_measure.readoutAt(m_series, m_series.span.from +
                                                 std::chrono::round<Millis>(m_series.span.length() * *along));
    }
    return m_now.broken ? Readout{"–"} : m_measure.readoutOf(m_now);
}

void HistoryCard::paintPlot(QPainter& painter, const QRectF& plot, const Colours& colours) const {
    m_measure.chartOf(m_series, colours).paint(painter, plot, colours);
    painter.setPen(colours.muted);
    const Millis span = m_series.span.length();
    paintCaption(painter, plot, 0, span == 1h ? tr("1 h ago") : tr("%1 ago").arg(ops::displayText(span)));
    paintCaption(painter, plot, 1, tr("now"));
    if (const auto along = position()) {
        const double x = plot.left() + plot.width() * *along;
        painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()));
    }
}

} // namespace herdlock::ui
