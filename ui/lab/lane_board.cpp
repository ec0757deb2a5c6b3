#include "ui/lab/lane_board.h"

#include "training/lab/lane_code.h"
#include "ui/lab/code_picture.h"
#include "ui/lab/figure_picture.h"
#include "ui/lab/lane_picture.h"
#include "ui/lab/sequence_picture.h"

namespace herdlock::ui {

LaneBoard::LaneBoard() {
    setObjectName("lanes");
    setAccessibleName(tr("Lanes"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void LaneBoard::setFrame(lab::Frame frame) {
    m_frame = std::move(frame);
    describe();
    // The run is painted as its time moves on.
    if (m_view != View::Run || m_frame.over || m_frame.elapsed == 0ms) {
        update();
    }
}

void LaneBoard::setView(View view) {
    m_view = view;
    describe();
    update();
}

void LaneBoard::setTime(Millis time) {
    if (std::exchange(m_time, time) != time && m_view == View::Run) {
        update();
    }
}

void LaneBoard::setSequence(lab::Sequence sequence) {
    m_sequence = std::move(sequence);
    setStep(0);
}

void LaneBoard::setStep(std::size_t step) {
    m_step = step;
    describe();
    update();
}

void LaneBoard::setMagnified(bool magnified) {
    m_magnified = magnified;
    update();
}

void LaneBoard::describe() {
    QStringList lines;
    if (m_view == View::Steps && !m_sequence.steps.empty()) {
        lines += sentenceOn(m_sequence.steps.at(m_step), m_frame.setup);
    } else if (m_view == View::Code) {
        for (const lab::LaneSpec& lane : m_frame.setup.lanes) {
            lines += lane.title();
            std::ranges::transform(codeOf(lane, m_frame.setup), std::back_inserter(lines),
                                   &lab::CodeLine::text);
        }
    } else {
        std::ranges::transform(m_frame.lanes, std::back_inserter(lines), describeLane);
    }
    setAccessibleDescription(lines.join('\n'));
}

QSize LaneBoard::leastSize() const {
    switch (m_view) {
    case View::Steps:
        return leastSequenceSize;
    case View::Code:
        return leastCodeSize(m_frame.setup);
    default:
        return {leastLaneSize.width(), leastLaneSize.height() * static_cast<int>(m_frame.lanes.size())};
    }
}

void LaneBoard::paintEvent(QPaintEvent* /*event*/) {
    if (m_frame.lanes.empty()) {
        return;
    }
    const QSizeF least = leastSize();
    const double fitting = std::min(width() / least.width(), height() / least.height());
    const double scale = std::min(fitting, m_magnified ? width() / 800.0 : 1.0);
    QPainter painter(this);
    painter.scale(scale, scale);
    const Canvas canvas{painter, Colours::of(palette())};
    const QSizeF room = QSizeF(size()) / scale;
    switch (m_view) {
    case View::Run:
        paintLanes(canvas, room, m_frame, m_time, m_leads);
        break;
    case View::Steps:
        paintSequence(canvas, room, m_sequence, m_step, m_frame.setup);
        break;
    case View::Code:
        paintCode(canvas, room, m_frame.setup);
        break;
    case View::Figures:
        paintAllFigures(canvas, room, m_frame);
        break;
    }
}

} // namespace herdlock::ui
