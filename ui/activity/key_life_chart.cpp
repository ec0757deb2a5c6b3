#include "ui/activity/key_life_chart.h"

#include <QPainter>

namespace herdlock::ui {
namespace {

using MarkKind = ops::KeyMark::Kind;

Tone toneOfMark(const ops::KeyMark& mark, bool wasMissing) {
    switch (mark.kind) {
    case MarkKind::Gone:
    case MarkKind::Missed:
        return Tone::Warning;
    case MarkKind::Written:
        return wasMissing && mark.count > 2 ? Tone::Bad : Tone::Good;
    case MarkKind::LockTaken:
    case MarkKind::LockRewritten:
    case MarkKind::LockReleased:
        return Tone::Accent;
    case MarkKind::Changed:
        break;
    }
    return Tone::Muted;
}

} // namespace

KeyLifeChart::KeyLifeChart() {
    setObjectName("life");
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setAccessibleName(tr("The key's latest events"));
    setToolTip(tr("The line is dotted while the key was missing."));
}

void KeyLifeChart::display(const std::vector<ops::KeyMark>& marks, const Clock& clock) {
    constexpr std::size_t mostRows = 12;
    m_rows.clear();
    std::optional<Instant> before;
    bool isMissing = false;
    QStringList lines;
    for (const ops::KeyMark& mark : std::span(marks).last(std::min(marks.size(), mostRows))) {
        const auto length = std::chrono::round<Millis>(mark.last - mark.first);
        const QString text = mark.count == 1 ? titleOf(mark.kind)
                                             : tr("%1 %L2× in %3")
                                                   .arg(titleOf(mark.kind))
                                                   .arg(mark.count)
                                                   .arg(ops::displayText(std::max(length, 1ms)));
        const Tone tone = toneOfMark(mark, isMissing);
        isMissing = tone == Tone::Warning || (isMissing && tone == Tone::Accent);
        const auto step =
            std::chrono::round<Millis>(mark.first - std::exchange(before, mark.first).value_or(mark.first));
        m_rows.push_back({ops::dateTimeOf(clock.wallNow() - clock.since(mark.first)).toString("HH:mm:ss"), text,
                          step == 0ms ? QString() : "+" + ops::displayText(step), tone, isMissing});
        lines += m_rows.back().time + " " + text;
    }
    setAccessibleDescription(lines.join('\n'));
    updateGeometry();
    update();
}

QSize KeyLifeChart::sizeHint() const {
    return {200, rowHeight() * static_cast<int>(m_rows.size())};
}

void KeyLifeChart::paintEvent(QPaintEvent* /*event*/) {
    const Colours& colours = Colours::of(palette());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double lineX = fontMetrics().horizontalAdvance("00:00:00") + 14;
    QRectF box(0, 0, width(), rowHeight());
    for (const Row& row : m_rows) {
        const QPointF dot(lineX, box.center().y());
        if (&row != &m_rows.back()) {
            painter.setPen(row.isMissingAfter ? QPen(colours.warning, 2, Qt::DotLine) : QPen(colours.edge, 2));
            painter.drawLine(dot, dot + QPointF(0, box.height()));
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(colours.ink(row.tone));
        painter.drawEllipse(dot, 4.5, 4.5);
        painter.setPen(colours.muted);
        painter.drawText(box, Qt::AlignVCenter, row.time);
        const QRectF words = box.adjusted(lineX + 12, 0, 0, 0);
        if (fontMetrics().horizontalAdvance(row.text + row.sinceLast) + 8 < words.width()) {
            painter.drawText(box, Qt::AlignVCenter | Qt::AlignRight, row.sinceLast);
        }
        painter.setPen(colours.ink(row.tone == Tone::Bad ? Tone::Bad : Tone::Plain));
        painter.drawText(words, Qt::AlignVCenter,
                         fontMetrics().elidedText(row.text, Qt::ElideRight, static_cast<int>(words.width())));
        box.translate(0, box.height());
    }
}

} // namespace herdlock::ui
