#pragma once

#include "diagnosis/health/expiry_forecast.h"
#include "ui/common/segments.h"
#include "ui/health/chart_card.h"

namespace herdlock::ui {

/// How many keys expire in each of the next stretches of time, with the cliffs marked and named.
class ForecastCard : public ChartCard {
    Q_OBJECT

public:
    ForecastCard();

    /// Null while it is being made.
    void display(const Result<std::shared_ptr<const ops::ExpiryForecast>>& forecast, Instant now);

signals:
    void listRequested(const herdlock::ops::KeySelection& keys);

private:
    struct Bar {
        ops::ExpiryBatch batch;
        const ops::ExpiryBatch* cliff; ///< Null if none falls in it.
    };

    [[nodiscard]] Readout readout() const override;
    void paintPlot(QPainter& painter, const QRectF& plot, const Colours& colours) const override;
    void paintCliffNames(QPainter& painter, const QRectF& plot, double top, const Colours& colours) const;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    void arrangeBars();
    [[nodiscard]] Millis horizon() const;
    /// Null if none is.
    [[nodiscard]] const Bar* pointedBar() const;
    void listPointed();

    std::shared_ptr<const ops::ExpiryForecast> m_forecast;
    QString m_problem;
    Instant m_now;
    std::vector<Bar> m_bars;
    Segments* m_horizons =
        new Segments({{tr("10 min"), "next10m"}, {tr("1 h"), "next1h"}, {tr("24 h"), "next24h"}});
};

} // namespace herdlock::ui
