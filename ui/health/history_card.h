#pragma once

#include "diagnosis/health/figures.h"
#include "ui/common/time_chart.h"
#include "ui/health/chart_card.h"

namespace herdlock::ui {

/// A chart of the recent past, with now at its right edge.
class HistoryCard : public ChartCard {
    Q_OBJECT

public:
    /// `range` is one of the history's.
    void display(std::size_t range, WallTime now);

protected:
    using Measure = std::function<std::optional<double>(const ops::HealthSample&)>;

    HistoryCard(const QString& title, const char* name, const ops::HealthHistory& history)
        : ChartCard(title, name), m_history(history) {}

    [[nodiscard]] virtual Readout readoutOf(const ops::HealthSample& sample) const = 0;
    virtual void fill(TimeChart& chart, const Colours& colours) const = 0;

    [[nodiscard]] const ops::HealthHistory& history() const { return m_history; }
    [[nodiscard]] QList<QPointF> pointsOf(const Measure& measure) const;
    static double highest(const QList<QPointF>& points);

private:
    [[nodiscard]] Readout readout() const final;
    void paintPlot(QPainter& painter, const QRectF& plot, const Colours& colours) const final;
    [[nodiscard]] ops::HealthHistory::Range range() const { return ops::HealthHistory::ranges.at(m_range); }
    /// How far apart two samples may be, and still be neighbours.
    [[nodiscard]] Millis reach() const { return 2 * range().step + 3s; }

    const ops::HealthHistory& m_history;
    std::size_t m_range = 0;
    WallTime m_now;
};

class FigureCard : public HistoryCard {
    Q_OBJECT

public:
    FigureCard(ops::FigureId id, const ops::HealthHistory& history);

private:
    [[nodiscard]] Readout readoutOf(const ops::HealthSample& sample) const override;
    void fill(TimeChart& chart, const Colours& colours) const override;

    ops::FigureId m_id;
};

/// The locks, stacked by verdict with the worst at the bottom.
class LocksCard : public HistoryCard {
    Q_OBJECT

public:
    explicit LocksCard(const ops::HealthHistory& history)
        : HistoryCard(tr("Locks by verdict"), "locksChart", history) {}

private:
    [[nodiscard]] Readout readoutOf(const ops::HealthSample& sample) const override;
    void fill(TimeChart& chart, const Colours& colours) const override;
};

} // namespace herdlock::ui
