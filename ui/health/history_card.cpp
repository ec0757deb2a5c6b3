#include "ui/health/history_card.h"

#include "ui/actions/verdict_look.h"

#include <QDateTime>

#include <cmath>
#include <numeric>

namespace herdlock::ui {
namespace {

double inSeconds(Millis span) {
    return std::chrono::duration<double>(span).count();
}

} // namespace

void HistoryCard::display(std::size_t range, WallTime now) {
    m_range = range;
    m_now = now;
    redraw();
}

QList<QPointF> HistoryCard::pointsOf(const Measure& measure) const {
    const auto [span, step] = range();
    QList<QPointF> points;
    WallTime previous;
    for (const ops::HealthSample& sample : m_history.samples(m_range)) {
        const double x = inSeconds(std::min(sample.start + step / 2, m_now) - (m_now - span));
        const auto value = measure(sample);
        if (sample.broken || (value && sample.start - std::exchange(previous, sample.start) > reach())) {
            points.emplace_back(x, qQNaN());
        }
        if (value && !sample.broken && x >= 0) {
            points.emplace_back(x, *value);
        }
    }
    return points;
}

double HistoryCard::highest(const QList<QPointF>& points) {
    return std::accumulate(points.begin(), points.end(), 0.0,
                           [](double most, const QPointF& point) { return std::fmax(most, point.y()); });
}

ChartCard::Readout HistoryCard::readout() const {
    const auto along = position();
    if (!along) {
        const ops::HealthSample now = m_history.current();
        return now.broken ? Readout{"–"} : readoutOf(now);
    }
    const auto [span, step] = range();
    const WallTime time = m_now - std::chrono::round<Millis>(span * (1 - *along));
    const auto distance = [&, half = step / 2](const ops::HealthSample& sample) {
        return std::chrono::abs(sample.start + half - time);
    };
    const auto& samples = m_history.samples(m_range);
    const auto nearest = std::ranges::min_element(samples, {}, distance);
    const QString when = ops::dateTimeOf(time).toString(step < 1min ? "HH:mm:ss" : "HH:mm");
    if (nearest == samples.end() || distance(*nearest) > reach() / 2) {
        return {"–", tr("not watched"), Tone::Muted, when};
    }
    if (nearest->broken) {
        return {"–", tr("outage or restart"), Tone::Muted, when};
    }
    Readout shown = readoutOf(*nearest);
    shown.when = when;
    return shown;
}

void HistoryCard::paintPlot(QPainter& painter, const QRectF& plot, const Colours& colours) const {
    TimeChart chart{
        .seconds = inSeconds(range().span), .ink = colours.accent, .showsTimes = false, .lineWidth = 1.3};
    fill(chart, colours);
    chart.paint(painter, plot, colours);
    painter.setPen(colours.muted);
    const Millis span = range().span;
    paintCaption(painter, plot, 0,
                 span < 1h ? tr("%1 min ago").arg(span / 1min) : tr("%1 h ago").arg(span / 1h));
    paintCaption(painter, plot, 1, tr("now"));
    if (const auto along = position()) {
        const double x = plot.left() + plot.width() * *along;
        painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()));
    }
}

FigureCard::FigureCard(ops::FigureId id, const ops::HealthHistory& history)
    : HistoryCard(figure(id).title(), figure(id).name, history), m_id(id) {}

ChartCard::Readout FigureCard::readoutOf(const ops::HealthSample& sample) const {
    const auto value = figure(m_id).of(sample);
    Readout shown{figure(m_id).text(value)};
    if (m_id == ops::FigureId::Memory && value) {
        shown.note =
            sample.memoryLimit ? tr("of %1").arg(ops::displaySize(*sample.memoryLimit)) : tr("no limit");
    } else if (m_id == ops::FigureId::HitRate && !value && sample.delta.span > 0ms) {
        shown.note = tr("no look-ups");
    }
    return shown;
}

void FigureCard::fill(TimeChart& chart, const Colours& colours) const {
    const ops::Figure& shown = figure(m_id);
    chart.points = pointsOf(shown.of);
    chart.valueText = [&shown](double value) { return shown.text(value); };
    const double most = highest(chart.points);
    switch (shown.unit) {
    case ops::Figure::Unit::Share:
        chart.ink = colours.good;
        break;
    case ops::Figure::Unit::PerSecond:
        chart.top = TimeChart::roundedUp(std::max(most, 2.0));
        chart.valueText = [](double value) {
            return value < 1000 ? QLocale().toString(value) : tr("%L1k").arg(value / 1000);
        };
        chart.ink = m_id == ops::FigureId::Evictions ? colours.warning : chart.ink;
        break;
    case ops::Figure::Unit::Seconds:
        chart.top = TimeChart::roundedUp(std::max(most, 0.001));
        break;
    case ops::Figure::Unit::Bytes:
        const auto limit = figure(ops::FigureId::MemoryLimit).of(history().current());
        chart.top = std::max(limit.value_or(std::exp2(std::ceil(std::log2(std::max(most, 1024.0))))), most);
        chart.valueText = [](double bytes) { return QLocale().formattedDataSize(qRound64(bytes), 0); };
        if (limit) {
            chart.limit = {*limit, {}};
        }
        break;
    }
}

ChartCard::Readout LocksCard::readoutOf(const ops::HealthSample& sample) const {
    if (!sample.locks) {
        return {"–"};
    }
    const std::size_t total = std::reduce(sample.locks->begin(), sample.locks->end());
    return {QLocale().toString(qulonglong{total}),
            total == 0 ? tr("listed") : tr("listed: %1").arg(ops::locksText(*sample.locks).join(", ")),
            sample.locks->front() > 0 ? Tone::Bad : Tone::Plain};
}

void LocksCard::fill(TimeChart& chart, const Colours& colours) const {
    chart.top = 4;
    chart.valueText = [](double count) { return QLocale().toString(qRound64(count)); };
    for (int verdict = 0; verdict < std::ssize(ops::VerdictCounts()); ++verdict) {
        QList<QPointF> sums = pointsOf([&](const ops::HealthSample& sample) {
            return sample.locks ? std::optional(std::accumulate(sample.locks->begin(),
                                                                sample.locks->begin() + verdict + 1, 0.0))
                                : std::nullopt;
        });
        const auto isSame = [](const QPointF& a, const QPointF& b) { return !(a.y() > b.y()); };
        // A verdict that no lock had would only draw its line over that of the one below.
        const bool isEmpty = chart.stack.empty() ? highest(sums) == 0
                                                 : std::ranges::equal(sums, chart.stack.front().points, isSame);
        if (!isEmpty || (chart.stack.empty() && static_cast<ops::Verdict>(verdict) == ops::Verdict::Active)) {
            chart.top = std::max(chart.top, TimeChart::roundedUp(std::max(highest(sums), 1.0)));
            chart.stack.insert(chart.stack.begin(),
                               {std::move(sums), colours.ink(toneOf(static_cast<ops::Verdict>(verdict)))});
        }
    }
}

} // namespace herdlock::ui
