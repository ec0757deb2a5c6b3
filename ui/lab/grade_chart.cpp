#include "ui/lab/grade_chart.h"

#include "ui/common/time_chart.h"
#include "ui/lab/canvas.h"

namespace herdlock::ui {
namespace {

std::pair<QString, Tone> endingOf(const lab::CopyRecord& copy, const std::vector<lab::CopyRecord>& all) {
    using enum lab::CopyRecord::Ending;
    const auto hadNewer = [&](const lab::CopyRecord& other) {
        return other.value > copy.value && other.life.until <= copy.life.from;
    };
    switch (copy.ending) {
    case Value:
        return std::ranges::any_of(all, hadNewer)
                   ? std::pair(QObject::tr("old value %1").arg(copy.value), Tone::Bad)
                   : std::pair(QObject::tr("value %1").arg(copy.value), Tone::Good);
    case OtherOutput:
        return {QObject::tr("other output"), Tone::Bad};
    case Error:
        return {QObject::tr("error"), Tone::Warning};
    case Killed:
        return {QObject::tr("killed"), Tone::Muted};
    case Running:
        break;
    }
    return {QObject::tr("never ended"), Tone::Bad};
}

void paintGradeLegend(const Canvas& canvas, QRectF place) {
    for (const auto& [ink, text] : {std::pair(canvas.colours.edge, QObject::tr("running or waiting")),
                                    {canvas.colours.warning, QObject::tr("calling the origin")},
                                    {canvas.colours.accent, QObject::tr("paused")}}) {
        canvas.painter.fillRect(QRectF(place.left(), place.top() + 4, 14, 9), ink);
        canvas.write(place.translated(19, 0), Tone::Muted, text);
        place.translate(canvas.widthOf(text) + 36, 0);
    }
}

} // namespace

GradeChart::GradeChart() {
    setAccessibleName(tr("What each copy did"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void GradeChart::setCopies(std::vector<lab::CopyRecord> copies) {
    m_copies = std::move(copies);
    QStringList endings;
    for (const lab::CopyRecord& copy : m_copies) {
        endings += endingOf(copy, m_copies).first;
    }
    setAccessibleDescription(endings.join(", "));
    update();
}

void GradeChart::paintEvent(QPaintEvent* /*event*/) {
    if (m_copies.empty()) {
        return;
    }
    QPainter painter(this);
    const Canvas canvas{painter, Colours::of(palette())};
    canvas.setType(12);
    QRectF plot = QRectF(rect()).adjusted(58, 28, -88, -22);
    const double pitch = std::min(plot.height() / static_cast<double>(m_copies.size()), 28.0);
    plot.setHeight(pitch * static_cast<double>(m_copies.size()));
    paintGradeLegend(canvas, {plot.left(), 0, 0, 18});
    const double seconds = std::max(
        secondsOf(std::ranges::max(m_copies, {}, [](const auto& copy) { return copy.life.until; }).life.until),
        0.5);
    const auto xOf = [&](double time) { return plot.left() + plot.width() * std::min(time / seconds, 1.0); };
    const double step = TimeChart::roundedUp(seconds * 70 / std::max(plot.width(), 70.0));
    for (int tick = 0; tick * step <= seconds; ++tick) {
        painter.fillRect(QRectF(xOf(tick * step), plot.top(), 1, plot.height()), canvas.colours.line);
        canvas.write({xOf(tick * step), plot.bottom() + 4, 0, 0}, Tone::Muted, tr("%L1 s").arg(tick * step),
                     Qt::AlignHCenter);
    }
    for (int number = 0; const lab::CopyRecord& copy : m_copies) {
        const double y = plot.top() + pitch * (number++ + 0.5);
        const auto fill = [&](const lab::Span& span, const QColor& ink) {
            const double from = xOf(secondsOf(span.from));
            painter.fillRect(
                QRectF(from, y - pitch * 0.3, std::max(xOf(secondsOf(span.until)) - from, 2.0), pitch * 0.6),
                ink);
        };
        fill(copy.life, canvas.colours.edge);
        for (const lab::Span& call : copy.atOrigin) {
            fill(call, canvas.colours.warning);
        }
        if (const auto paused = copy.paused) {
            fill(*paused, canvas.colours.accent);
        }
        if (pitch >= 11) {
            const auto [text, tone] = endingOf(copy, m_copies);
            canvas.write({0, y, 0, 0}, Tone::Muted, tr("Copy %1").arg(number), Qt::AlignVCenter);
            canvas.write({xOf(secondsOf(copy.life.until)) + 7, y, 0, 0}, tone, text, Qt::AlignVCenter);
        }
    }
}

} // namespace herdlock::ui
