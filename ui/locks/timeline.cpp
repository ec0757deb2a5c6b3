#include "ui/locks/timeline.h"

#include "base/text/display.h"
#include "ui/actions/verdict_look.h"

#include <QPainter>
#include <QPainterPath>

namespace herdlock::ui {
namespace {

constexpr int laneHeight = 15;
constexpr int laneGap = 9;

/// Paints stretches of time on one bar. What no stretch covers was not watched, and stays hatched.
class Lane {
public:
    Lane(QPainter& painter, const QRectF& bar, Instant end, Millis span, const Colours& colours)
        : m_painter(painter), m_bar(bar), m_end(end), m_span(span) {
        QPainterPath outline;
        outline.addRoundedRect(bar, 4, 4);
        painter.save();
        painter.setClipPath(outline);
        painter.fillRect(bar, colours.window);
        painter.fillRect(bar, QBrush(colours.edge, Qt::BDiagPattern));
    }
    Q_DISABLE_COPY_MOVE(Lane)
    ~Lane() { m_painter.restore(); }

    /// The word tells the state to those who cannot see the colour, wherever it fits.
    void paint(Instant from, Instant to, const QColor& fill, const QColor& ink, const QString& word) {
        QRectF stretch = m_bar;
        stretch.setRight(xOf(to));
        stretch.setLeft(std::min(xOf(from), stretch.right() - 4));
        m_painter.fillRect(stretch, fill);
        if (m_painter.fontMetrics().horizontalAdvance(word) + 8 < stretch.width()) {
            m_painter.setPen(ink);
            m_painter.drawText(stretch, Qt::AlignCenter, word);
        }
    }

private:
    [[nodiscard]] double xOf(Instant time) const {
        return m_bar.right() -
               (m_bar.width() * std::min(std::chrono::duration<double>(m_end - time) / m_span, 1.0));
    }

    QPainter& m_painter;
    QRectF m_bar;
    Instant m_end;
    Millis m_span;
};

} // namespace

Timeline::Timeline() {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setAccessibleName(tr("Timeline of the value and the lock"));
    setToolTip(tr("Hatched stretches were not watched."));
}

void Timeline::setLock(const ops::LockReport& lock, bool hasEnded) {
    m_hasEnded = hasEnded;
    m_marks = lock.timeline;
    m_end = lock.seen;
    m_acquired = lock.ageIsExact() ? std::optional(lock.seen - lock.evidence.age()) : std::nullopt;
    const Millis needed = lock.evidence.age() * 9 / 8;
    constexpr auto spans = std::to_array<Millis>({30s, 2min, 5min, 20min, 1h, 6h, 24h});
    const auto* fitting = std::ranges::lower_bound(spans, needed);
    m_span = fitting == spans.end() ? std::chrono::ceil<std::chrono::days>(needed) : *fitting;
    update();
}

QSize Timeline::sizeHint() const {
    return {200, (2 * laneHeight) + laneGap + fontMetrics().height() + 4};
}

void Timeline::paintEvent(QPaintEvent* /*event*/) {
    const Colours& colours = Colours::of(palette());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.85);
    painter.setFont(small);
    painter.setPen(colours.muted);
    const QRectF valueBar(46, 0, width() - 46, laneHeight);
    const QRectF lockBar = valueBar.translated(0, laneHeight + laneGap);
    const QRectF axis(valueBar.left(), lockBar.bottom(), valueBar.width(), height() - lockBar.bottom());
    painter.drawText(valueBar.adjusted(-46, 0, 0, 0), Qt::AlignVCenter, tr("Value"));
    painter.drawText(lockBar.adjusted(-46, 0, 0, 0), Qt::AlignVCenter, tr("Lock"));
    painter.drawText(axis, Qt::AlignBottom,
                     (m_hasEnded ? tr("%1 before") : tr("%1 ago")).arg(ops::displayText(m_span)));
    painter.drawText(axis, Qt::AlignBottom | Qt::AlignRight, m_hasEnded ? tr("last seen") : tr("now"));

    // Neighbouring marks that agree on a lane's subject make one stretch of it.
    const auto forEachStretch = [this](auto subject, auto paint) {
        for (auto from = m_marks.begin(); from != m_marks.end();) {
            const auto next = std::find_if(from, m_marks.end(), [&](const ops::TimelineMark& mark) {
                return mark.*subject != *from.*subject;
            });
            paint(from->at, next == m_marks.end() ? m_end : next->at, *from.*subject);
            from = next;
        }
    };
    {
        Lane lane(painter, valueBar, m_end, m_span, colours);
        forEachStretch(&ops::TimelineMark::value,
                       [&](Instant from, Instant to, ops::GuardedValue::State state) {
                           if (state == ops::GuardedValue::State::Present) {
                               lane.paint(from, to, colours.good, colours.onAccent, tr("cached"));
                           } else if (state == ops::GuardedValue::State::Missing) {
                               lane.paint(from, to, colours.edge, colours.text, tr("missing"));
                           }
                       });
    }
    Lane lane(painter, lockBar, m_end, m_span, colours);
    if (m_acquired && !m_marks.empty()) {
        lane.paint(*m_acquired, m_marks.front().at, colours.faint, colours.surface, tr("held"));
    }
    forEachStretch(&ops::TimelineMark::verdict, [&](Instant from, Instant to, ops::Verdict verdict) {
        lane.paint(from, to, colours.ink(toneOf(verdict)), colours.onAccent, titleOf(verdict).toLower());
    });
}

} // namespace herdlock::ui
