#pragma once

#include "ui/health/chart_card.h"

namespace herdlock::ui {

/// A chart of the past, with now at its right edge.
class HistoryCard : public ChartCard {
    Q_OBJECT

public:
    /// `series` must outlive it.
    HistoryCard(const Measure& measure, const ops::Series& series)
        : ChartCard(measure.title(), measure.name()), m_measure(measure), m_series(series) {}

    /// To be called when the series has changed.
    void display(const ops::HealthSample& now);

private:
    [[nodiscard]] Readout readout() const override;
    void paintPlot(QPainter& painter, const QRectF& plot, const Colours& colours) const override;

    Measure m_measure;
    const ops::Series& m_series;
    ops::HealthSample m_now{.broken = true};
};

} // namespace herdlock::ui
