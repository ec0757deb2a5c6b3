#include "ui/timeline/timeline_chart.h"

#include <QMouseEvent>

namespace herdlock::ui {
namespace {

constexpr double pointerSlack = 4;

} // namespace

TimelineChart::TimelineChart() {
    setObjectName("timelineChart");
    setAccessibleName(tr("Charts. Left and Right pick a moment, with Shift a span, and Enter zooms in"));
    setProperty("look", "card");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setMinimumHeight(TimelinePicture::leastHeight);
}

void TimelineChart::display(const ops::Series& series, const std::vector<TimelineEntry>& entries) {
    m_series = &series;
    m_entries = &entries;
    m_drawn = {};
    update();
}

void TimelineChart::select(const std::optional<ops::TimeSpan>& selection) {
    if (std::exchange(m_selection, selection) != selection) {
        setAccessibleDescription(selection ? picture().describe(selection->until) : QString());
        update();
        emit selectionChanged();
    }
}

void TimelineChart::highlight(std::optional<WallTime> time) {
    m_highlighted = time;
    update();
}

Millis TimelineChart::timeOfPixels(double pixels) const {
    const double middle = width() / 2.0;
    return picture().timeAt(middle + pixels) - picture().timeAt(middle);
}

std::optional<ops::TimeSpan> TimelineChart::reach() const {
    if (!m_selection || m_selection->length() > 0ms) {
        return m_selection;
    }
    return ops::TimeSpan{m_selection->from - timeOfPixels(pointerSlack),
                         m_selection->until + timeOfPixels(pointerSlack)};
}

void TimelineChart::selectUpTo(WallTime time) {
    select(ops::TimeSpan{std::min(m_anchor, time), std::max(m_anchor, time)});
}

void TimelineChart::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    if (m_series == nullptr) {
        return;
    }
    const Colours& colours = Colours::of(palette());
    if (m_drawn.size() != size() * devicePixelRatioF()) {
        m_drawn = QPixmap(size() * devicePixelRatioF());
        m_drawn.setDevicePixelRatio(devicePixelRatioF());
        m_drawn.fill(Qt::transparent);
        QPainter painter(&m_drawn);
        painter.setFont(font());
        painter.setRenderHint(QPainter::Antialiasing);
        picture().paint(painter, colours);
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.drawPixmap(0, 0, m_drawn);
    auto cursor = m_selection && m_selection->length() == 0ms ? m_selection->from : m_highlighted;
    cursor = m_pointed ? m_pointed : cursor;
    if (cursor && m_series->span.contains(*cursor)) {
        picture().paintCursor(painter, colours, *cursor);
    }
    if (m_selection) {
        picture().paintSelection(painter, colours, *m_selection);
    }
}

void TimelineChart::mousePressEvent(QMouseEvent* event) {
    if (m_series != nullptr && event->button() == Qt::LeftButton) {
        m_anchor = picture().timeAt(event->position().x());
        selectUpTo(m_anchor);
    }
}

void TimelineChart::mouseMoveEvent(QMouseEvent* event) {
    if (m_series == nullptr) {
        return;
    }
    const WallTime time = m_pointed.emplace(picture().timeAt(event->position().x()));
    if (event->buttons().testFlag(Qt::LeftButton)) {
        selectUpTo(std::chrono::abs(time - m_anchor) < timeOfPixels(pointerSlack) ? m_anchor : time);
    }
    update();
}

void TimelineChart::leaveEvent(QEvent* /*event*/) {
    m_pointed.reset();
    update();
}

void TimelineChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (m_series != nullptr && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        const ops::TimeSpan& span = m_series->span;
        // With nothing picked, Left comes in from the right, and Right from the left.
        if (!m_selection) {
            m_anchor = key == Qt::Key_Left ? span.until : span.from;
        }
        const ops::TimeSpan before = m_selection.value_or(ops::TimeSpan{m_anchor, m_anchor});
        const WallTime moving = before.from == m_anchor ? before.until : before.from;
        const WallTime time = std::clamp(
            moving + timeOfPixels(2 * pointerSlack) * (key == Qt::Key_Left ? -1 : 1), span.from, span.until);
        m_anchor = event->modifiers().testFlag(Qt::ShiftModifier) ? m_anchor : time;
        m_pointed.reset();
        selectUpTo(time);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        emit zoomRequested();
    } else {
        QFrame::keyPressEvent(event);
    }
}

void TimelineChart::changeEvent(QEvent* event) {
    m_drawn = {};
    QFrame::changeEvent(event);
}

} // namespace herdlock::ui
