#include "ui/timeline/timeline_picture.h"

#include <set>

namespace herdlock::ui {
namespace {

constexpr double textLeft = 14;
constexpr double textWidth = 126;
constexpr double eventsHeight = 38;
constexpr double pictureLaneGap = 13;
constexpr double leastLane = 44;

std::vector<Measure> measuresFor(double height) {
    using enum ops::FigureId;
    std::vector all{Measure(HitRate),   Measure(Commands),  Measure::locks(), Measure(Memory),
                    Measure(RoundTrip), Measure(Evictions), Measure(Expiries)};
    all.erase(all.begin() + std::clamp(static_cast<std::ptrdiff_t>(height / leastLane), std::ptrdiff_t{1},
                                       std::ssize(all)),
              all.end());
    return all;
}

void setText(QPainter& painter, double points, const QColor& colour, QFont::Weight weight = QFont::Normal) {
    QFont font = painter.font();
    font.setPointSizeF(points);
    font.setWeight(weight);
    painter.setFont(font);
    painter.setPen(colour);
}

void writeAtLeft(QPainter& painter, double y, const QString& text) {
    painter.drawText(QPointF(textLeft, y),
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, qRound(textWidth)));
}

} // namespace

TimelinePicture::TimelinePicture(const ops::Series& series, const std::vector<TimelineEntry>& entries,
                                 const QSizeF& size)
    : m_series(series),
      m_entries(entries),
      m_plot(QRectF({}, size).adjusted(textLeft + textWidth + 54, 10, -16, -26)),
      m_measures(measuresFor(m_plot.height() - eventsHeight)) {}

double TimelinePicture::xOf(WallTime time) const {
    const double along =
        secondsInto(m_series, time) / std::max(secondsInto(m_series, m_series.span.until), 1.0);
    return m_plot.left() + m_plot.width() * std::clamp(along, 0.0, 1.0);
}

WallTime TimelinePicture::timeAt(double x) const {
    const double along = std::clamp((x - m_plot.left()) / m_plot.width(), 0.0, 1.0);
    return m_series.span.from + std::chrono::round<Millis>(m_series.span.length() * along);
}

QRectF TimelinePicture::laneOf(std::size_t index) const {
    const double height = (m_plot.height() - eventsHeight) / static_cast<double>(m_measures.size());
    return {m_plot.left(), m_plot.top() + eventsHeight + static_cast<double>(index) * height + pictureLaneGap,
            m_plot.width(), height - pictureLaneGap};
}

void TimelinePicture::paint(QPainter& painter, const Colours& colours) const {
    paintAxis(painter, colours);
    for (std::size_t index = 0; const Measure& measure : m_measures) {
        const QRectF lane = laneOf(index++);
        setText(painter, 9, colours.muted);
        writeAtLeft(painter, lane.center().y() - 4, measure.title());
        setText(painter, 7.5, colours.muted);
        measure.chartOf(m_series, colours).paint(painter, lane, colours);
    }
    paintEntries(painter, colours);
}

// Critical findings, other findings, and then what took no time, each in a row.
void TimelinePicture::paintEntries(QPainter& painter, const Colours& colours) const {
    constexpr double row = eventsHeight / 3;
    setText(painter, 9, colours.muted);
    writeAtLeft(painter, m_plot.top() + 16, QObject::tr("Findings"));
    writeAtLeft(painter, m_plot.top() + 2 * row + 10, QObject::tr("Actions, notes"));
    // Thousands can fall on one place.
    std::set<std::tuple<int, int, Tone>> drawn;
    for (const TimelineEntry& entry : m_entries) {
        const Tone tone = entry.pill().tone;
        const double left = xOf(entry.span.from);
        const double width = std::max(xOf(entry.span.until) - left, 3.0);
        const bool isMark = entry.gap == nullptr && entry.lasted().isEmpty();
        if (!drawn.emplace(qRound(left), isMark ? 0 : qRound(width), tone).second) {
            continue;
        }
        if (entry.gap != nullptr) {
            const QRectF band(left, m_plot.top(), xOf(entry.span.until) - left, eventsHeight);
            TimeChart::paintGap(painter, band, colours);
            const QString caption =
                entry.gap->looks == 0 ? QObject::tr("not watched") : QObject::tr("only short checks");
            setText(painter, 8, colours.muted);
            if (painter.fontMetrics().horizontalAdvance(caption) + 12 < band.width()) {
                painter.drawText(band, Qt::AlignCenter, caption);
            }
        } else if (isMark) {
            paintMark(painter, {left, m_plot.top() + 2.5 * row}, tone, colours);
        } else {
            painter.setPen(Qt::NoPen);
            painter.setBrush(colours.ink(tone));
            painter.drawRoundedRect(QRectF(std::min(left, m_plot.right() - 3),
                                           m_plot.top() + (tone == Tone::Bad ? 1 : row + 1), width, row - 4),
                                    1.5, 1.5);
        }
    }
}

void TimelinePicture::paintAxis(QPainter& painter, const Colours& colours) const {
    constexpr auto steps = std::to_array<Millis>(
        {1s, 5s, 10s, 30s, 1min, 2min, 5min, 10min, 30min, 1h, 2h, 3h, 6h, 12h, 24h, 48h, 120h});
    const auto least = std::chrono::ceil<Millis>(m_series.span.length() * 64.0 / m_plot.width());
    const Millis step = *std::lower_bound(steps.begin(), steps.end() - 1, least);
    const auto offsetAt = [](WallTime time) {
        return std::chrono::seconds(ops::dateTimeOf(time).offsetFromUtc());
    };
    // Ticks are round in local time, also after the clocks have changed.
    const Millis first = (m_series.span.from + offsetAt(m_series.span.from)).time_since_epoch();
    for (WallTime local(first - first % step + step);; local += step) {
        const WallTime time = local - offsetAt(local - offsetAt(local));
        if (time > m_series.span.until) {
            return;
        }
        const QDateTime shown = ops::dateTimeOf(time);
        const bool isMidnight = shown.time() == QTime(0, 0);
        const double x = xOf(time);
        painter.setPen(isMidnight ? colours.edge : colours.line);
        painter.drawLine(QLineF(x, m_plot.top(), x, m_plot.bottom() + 3));
        setText(painter, 8, isMidnight ? colours.text : colours.muted);
        const QString caption = isMidnight ? QLocale().toString(shown, "d MMM")
                                           : shown.toString(step < 1min ? "HH:mm:ss" : "HH:mm");
        const double width = painter.fontMetrics().horizontalAdvance(caption);
        painter.drawText(QPointF(std::min(x - width / 2, m_plot.right() + 12 - width), m_plot.bottom() + 17),
                         caption);
    }
}

void TimelinePicture::paintSelection(QPainter& painter, const Colours& colours,
                                     const ops::TimeSpan& selection) const {
    const QRectF band(QPointF(xOf(selection.from), m_plot.top() - 3),
                      QPointF(xOf(selection.until), m_plot.bottom()));
    painter.fillRect(band, colours.wash(Tone::Accent));
    painter.setPen(QPen(colours.accent, 1.5));
    painter.drawLine(QLineF(band.topLeft(), band.bottomLeft()));
    painter.drawLine(QLineF(band.topRight(), band.bottomRight()));
}

void TimelinePicture::paintCursor(QPainter& painter, const Colours& colours, WallTime time) const {
    painter.setPen(colours.muted);
    painter.drawLine(QLineF(xOf(time), m_plot.top(), xOf(time), m_plot.bottom()));
    for (std::size_t index = 0; const Measure& measure : m_measures) {
        const Readout shown = measure.readoutAt(m_series, time);
        const bool hasValue = shown.value != "–";
        setText(painter, hasValue ? 10 : 9, colours.ink(hasValue ? shown.tone : Tone::Muted),
                hasValue ? QFont::Bold : QFont::Normal);
        writeAtLeft(painter, laneOf(index++).center().y() + 12,
                    hasValue || shown.note.isEmpty() ? shown.value : shown.note);
    }
    setText(painter, 8.5, colours.accent);
    writeAtLeft(painter, m_plot.bottom() + 17, ops::displayDateTime(time));
}

QString TimelinePicture::describe(WallTime time) const {
    QStringList parts{ops::displayDateTime(time)};
    for (const Measure& measure : m_measures) {
        const Readout shown = measure.readoutAt(m_series, time);
        parts += QStringList{measure.title(), shown.value, shown.note}.join(' ').trimmed();
    }
    return parts.join(", ");
}

} // namespace herdlock::ui
