#include "ui/health/forecast_card.h"

#include "ui/common/badge.h"
#include "ui/common/time_chart.h"

#include <QDateTime>
#include <QHBoxLayout>
#include <QKeyEvent>

namespace herdlock::ui {
namespace {

constexpr int forecastBars = 60;

} // namespace

ForecastCard::ForecastCard() : ChartCard(tr("Expiry forecast"), "forecast") {
    auto* corner = new QHBoxLayout(this);
    corner->setContentsMargins(0, 5, 6, 0);
    corner->addWidget(m_horizons, 0, Qt::AlignTop | Qt::AlignRight);
    m_horizons->choose(1);
    connect(m_horizons, &Segments::changed, this, &ForecastCard::arrangeBars);
    connect(this, &ChartCard::pointed, this, [this] {
        const Bar* bar = pointedBar();
        setCursor(bar != nullptr && bar->batch.keys > 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
    });
}

void ForecastCard::display(const Result<std::shared_ptr<const ops::ExpiryForecast>>& forecast, Instant now) {
    m_forecast = forecast.value_or(nullptr);
    m_problem = forecast ? QString() : ops::displayText(forecast.error());
    m_now = now;
    arrangeBars();
}

Millis ForecastCard::horizon() const {
    return std::array<Millis, 3>{10min, 1h, 24h}.at(static_cast<std::size_t>(m_horizons->chosen()));
}

void ForecastCard::arrangeBars() {
    m_bars.clear();
    const Millis step = horizon() / forecastBars;
    // Edges that stay put, so that the bars do not flicker as the seconds pass.
    const Instant start = m_now - m_now.time_since_epoch() % step;
    for (int bar = 0; m_forecast && bar < forecastBars; ++bar) {
        // The last bar reaches to the horizon, where the keys of a TTL of just that length lie.
        const Instant end = bar + 1 == forecastBars ? m_now + horizon() : start + (bar + 1) * step;
        const ops::ExpiryBatch batch = m_forecast->between(std::max(start + bar * step, m_now), end);
        const auto& cliffs = m_forecast->cliffs();
        const auto cliff = std::ranges::find_if(
            cliffs, [&](const auto& each) { return each.from < batch.to && each.to >= batch.from; });
        m_bars.push_back({batch, cliff == cliffs.end() ? nullptr : &*cliff});
    }
    redraw();
}

const ForecastCard::Bar* ForecastCard::pointedBar() const {
    const auto along = position();
    return along && !m_bars.empty()
               ? &m_bars.at(std::min(static_cast<std::size_t>(*along * forecastBars), m_bars.size() - 1))
               : nullptr;
}

Readout ForecastCard::readout() const {
    if (!m_forecast) {
        return {"–", m_problem.isEmpty() ? tr("looking at the keys…") : QString()};
    }
    const Bar* bar = pointedBar();
    if (bar == nullptr) {
        const std::size_t eternal = m_forecast->keysWithoutExpiry();
        const QString within = tr("within %1").arg(m_horizons->button(m_horizons->chosen()).text());
        return {m_forecast->countText(m_forecast->between(m_now, m_now + horizon()).keys),
                eternal == 0 ? within : tr("%1; %2 never").arg(within, m_forecast->countText(eternal))};
    }
    const auto& [from, to, keys, family] = bar->batch;
    const QString when =
        tr("in %1").arg(ops::displayTtl(std::chrono::ceil<Millis>(from + (to - from) / 2 - m_now)));
    if (bar->cliff != nullptr) {
        return {m_forecast->countText(keys),
                tr("a cliff of %1; click to list it").arg(m_forecast->nameOf(*bar->cliff->family)),
                Tone::Warning, when};
    }
    return {m_forecast->countText(keys),
            family == nullptr ? QString() : tr("most like %1").arg(m_forecast->nameOf(*family)), Tone::Plain,
            when};
}

void ForecastCard::paintPlot(QPainter& painter, const QRectF& plot, const Colours& colours) const {
    if (!m_problem.isEmpty()) {
        painter.setPen(colours.muted);
        painter.drawText(plot.adjusted(-40, -10, 0, 20), Qt::AlignCenter | Qt::TextWordWrap,
                         tr("There is no forecast. %1").arg(m_problem));
        return;
    }
    double most = 4;
    for (const Bar& bar : m_bars) {
        most = std::max(most, static_cast<double>(bar.batch.keys));
    }
    const TimeChart axes{
        .top = TimeChart::roundedUp(most),
        .valueText =
            [](double keys) { return keys < 1000 ? QLocale().toString(keys) : tr("%L1k").arg(keys / 1000); },
        .showsTimes = false};
    axes.paint(painter, plot, colours);
    painter.setPen(colours.muted);
    paintCaption(painter, plot, 0, tr("now"));
    paintCaption(painter, plot, 0.5, tr("in %1").arg(ops::displayText(horizon() / 2)));
    paintCaption(painter, plot, 1, tr("in %1").arg(m_horizons->button(m_horizons->chosen()).text()));

    const double width = plot.width() / forecastBars;
    for (QRectF slot(plot.left(), plot.top(), width - 1, plot.height()); const Bar& bar : m_bars) {
        if (&bar == pointedBar()) {
            painter.fillRect(slot, colours.wash(Tone::Muted));
        }
        const double height =
            bar.batch.keys == 0 ? 0
                                : std::max(plot.height() * static_cast<double>(bar.batch.keys) / axes.top, 1.5);
        painter.fillRect(slot.adjusted(0, slot.height() - height, 0, 0),
                         bar.cliff == nullptr ? colours.accent : colours.warning);
        slot.translate(width, 0);
    }
    paintCliffNames(painter, plot, axes.top, colours);
}

void ForecastCard::paintCliffNames(QPainter& painter, const QRectF& plot, double top,
                                   const Colours& colours) const {
    const QFontMetrics metrics = painter.fontMetrics();
    const ops::ExpiryBatch* named = nullptr;
    double taken = 0;
    for (int index = 0; const Bar& bar : m_bars) {
        const double right = plot.left() + plot.width() * ++index / forecastBars;
        if (bar.cliff == nullptr || std::exchange(named, bar.cliff) == bar.cliff || right < taken) {
            continue;
        }
        const QString name = metrics.elidedText(m_forecast->nameOf(*bar.cliff->family), Qt::ElideMiddle, 140);
        const double room = metrics.horizontalAdvance(name) + 26;
        const double left =
            right + room > plot.right() ? right - plot.width() / forecastBars - room : right + 8;
        const double y =
            std::clamp(plot.bottom() - plot.height() * static_cast<double>(bar.cliff->keys) / top + 6,
                       plot.top() + 8, plot.bottom() - 8);
        paintMark(painter, {left + 5, y}, Tone::Warning, colours);
        painter.setPen(colours.warning);
        painter.drawText(QPointF(left + 14, y + metrics.capHeight() / 2.0), name);
        taken = left + room;
    }
}

void ForecastCard::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        mouseMoveEvent(event);
        listPointed();
    }
}

void ForecastCard::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        listPointed();
    } else {
        ChartCard::keyPressEvent(event);
    }
}

void ForecastCard::listPointed() {
    const Bar* bar = pointedBar();
    if (bar == nullptr || bar->batch.keys == 0) {
        return;
    }
    const auto clockAt = [this](Instant time) {
        return QDateTime::currentDateTime()
            .addMSecs(std::chrono::round<Millis>(time - m_now).count())
            .toString("HH:mm:ss");
    };
    const auto& [from, to, keys, family] = bar->batch;
    emit listRequested(
        bar->cliff != nullptr
            ? m_forecast->keysOfCliff(*bar->cliff)
            : ops::KeySelection{
                  .expiring = {{from, to}},
                  .title = tr("the keys that expire between %1 and %2").arg(clockAt(from), clockAt(to))});
}

} // namespace herdlock::ui
