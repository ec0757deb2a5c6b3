#include "ui/health/measure.h"

#include "ui/actions/verdict_look.h"

#include <cmath>
#include <numeric>

namespace herdlock::ui {
namespace {

QList<QPointF> pointsOf(const ops::Series& series,
                        const std::function<std::optional<double>(const ops::HealthSample&)>& valueOf) {
    QList<QPointF> points;
    WallTime previous;
    for (const ops::HealthSample& sample : series.samples) {
        const double x = secondsInto(series, std::min(sample.start + series.step / 2, series.span.until));
        const auto value = valueOf(sample);
        if (!series.hasFigures(sample) ||
            (value && sample.start - std::exchange(previous, sample.start) > series.reach())) {
            points.emplace_back(x, qQNaN());
        }
        if (value && series.hasFigures(sample) && x >= 0) {
            points.emplace_back(x, *value);
        }
    }
    return points;
}

double highest(const QList<QPointF>& points) {
    return std::accumulate(points.begin(), points.end(), 0.0,
                           [](double most, const QPointF& point) { return std::fmax(most, point.y()); });
}

void addFigure(TimeChart& chart, ops::FigureId id, const ops::Series& series, const Colours& colours) {
    const ops::Figure& shown = figure(id);
    chart.points = pointsOf(series, shown.of);
    chart.valueText = [&shown](double value) { return shown.text(value); };
    const double most = highest(chart.points);
    switch (shown.unit) {
    case ops::Figure::Unit::Share:
        chart.ink = colours.good;
        break;
    case ops::Figure::Unit::PerSecond:
        chart.top = TimeChart::roundedUp(std::max(most, 2.0));
        chart.valueText = [](double value) {
            return value < 1000 ? QLocale().toString(value) : QObject::tr("%L1k").arg(value / 1000);
        };
        chart.ink = id == ops::FigureId::Evictions ? colours.warning : chart.ink;
        break;
    case ops::Figure::Unit::Seconds:
        chart.top = TimeChart::roundedUp(std::max(most, 0.001));
        break;
    case ops::Figure::Unit::Bytes:
        const auto latest =
            std::ranges::find_if(series.samples.rbegin(), series.samples.rend(),
                                 [](const ops::HealthSample& each) { return each.memory.has_value(); });
        const auto limit =
            latest == series.samples.rend() ? std::nullopt : figure(ops::FigureId::MemoryLimit).of(*latest);
        chart.top = std::max(limit.value_or(std::exp2(std::ceil(std::log2(std::max(most, 1024.0))))), most);
        chart.valueText = [](double bytes) { return QLocale().formattedDataSize(qRound64(bytes), 0); };
        if (limit) {
            chart.limit = {*limit, {}};
        }
        break;
    }
}

void addLocks(TimeChart& chart, const ops::Series& series, const Colours& colours) {
    chart.top = 4;
    chart.valueText = [](double count) { return QLocale().toString(qRound64(count)); };
    for (int verdict = 0; verdict < std::ssize(ops::VerdictCounts()); ++verdict) {
        QList<QPointF> sums = pointsOf(series, [&](const ops::HealthSample& sample) {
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

Readout readoutOfFigure(ops::FigureId id, const ops::HealthSample& sample) {
    const auto value = figure(id).of(sample);
    Readout shown{figure(id).text(value)};
    if (id == ops::FigureId::Memory && value) {
        shown.note = sample.memoryLimit ? QObject::tr("of %1").arg(ops::displaySize(*sample.memoryLimit))
                                        : QObject::tr("no limit");
    } else if (id == ops::FigureId::HitRate && !value && sample.delta.span > 0ms) {
        shown.note = QObject::tr("no look-ups");
    }
    return shown;
}

Readout readoutOfLocks(const ops::HealthSample& sample) {
    if (!sample.locks) {
        return {"–"};
    }
    const std::size_t total = std::reduce(sample.locks->begin(), sample.locks->end());
    return {QLocale().toString(qulonglong{total}),
            total == 0 ? QObject::tr("listed") : ops::locksText(*sample.locks).join(", "),
            sample.locks->front() > 0 ? Tone::Bad : Tone::Plain};
}

} // namespace

double secondsInto(const ops::Series& series, WallTime time) {
    return std::chrono::duration<double>(time - series.span.from).count();
}

QString Measure::title() const {
    return m_id ? figure(*m_id).title() : QObject::tr("Locks by verdict");
}

const char* Measure::name() const {
    return m_id ? figure(*m_id).name : "locksChart";
}

TimeChart Measure::chartOf(const ops::Series& series, const Colours& colours) const {
    TimeChart chart{.seconds = std::max(secondsInto(series, series.span.until), 1.0),
                    .ink = colours.accent,
                    .showsTimes = false,
                    .lineWidth = 1.3};
    for (const ops::Gap& gap : series.gaps) {
        chart.gaps.emplace_back(std::max(secondsInto(series, gap.span.from), 0.0),
                                std::max(secondsInto(series, gap.span.until), 0.0));
    }
    for (const ops::HealthSample& sample : series.samples) {
        if (sample.broken && sample.start + series.step > series.span.from) {
            chart.outages.emplace_back(
                std::max(secondsInto(series, sample.start), 0.0),
                std::min(secondsInto(series, sample.start + series.step), chart.seconds));
        }
    }
    if (m_id) {
        addFigure(chart, *m_id, series, colours);
    } else {
        addLocks(chart, series, colours);
    }
    return chart;
}

Readout Measure::readoutOf(const ops::HealthSample& sample) const {
    return m_id ? readoutOfFigure(*m_id, sample) : readoutOfLocks(sample);
}

Readout Measure::readoutAt(const ops::Series& series, WallTime time) const {
    const ops::HealthSample* sample = series.at(time);
    Readout shown{"–", QObject::tr("not watched"), Tone::Muted};
    if (sample != nullptr) {
        shown = series.hasFigures(*sample) ? readoutOf(*sample) : Readout{"–", {}, Tone::Muted};
        shown.note = sample->broken ? QObject::tr("outage or restart") : shown.note;
    }
    const char* minutes = series.span.length() > 24h ? "MM-dd HH:mm" : "HH:mm";
    shown.when = ops::dateTimeOf(time).toString(series.step < 1min ? "HH:mm:ss" : minutes);
    return shown;
}

} // namespace herdlock::ui
