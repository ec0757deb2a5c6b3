#include "ui/lab/lane_board.h"

namespace herdlock::ui {

LaneBoard::LaneBoard() {
    setObjectName("lanes");
    setAccessibleName(tr("Lanes"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void LaneBoard::setFrame(lab::Frame frame) {
    m_frame = std::move(frame);
    QStringList lanes;
    std::ranges::transform(m_frame.lanes, std::back_inserter(lanes), describeLane);
    setAccessibleDescription(lanes.join('\n'));
    update();
}

void LaneBoard::setMagnified(bool magnified) {
    m_magnified = magnified;
    update();
}

void LaneBoard::paintEvent(QPaintEvent* /*event*/) {
    if (m_frame.lanes.empty()) {
        return;
    }
    const double fitting =
        std::min(1.0 * width() / leastLaneSize.width(),
                 height() / (leastLaneSize.height() * static_cast<double>(m_frame.lanes.size())));
    const double scale = m_magnified ? std::min(fitting, width() / 860.0) : std::min(fitting, 1.0);
    QPainter painter(this);
    painter.scale(scale, scale);
    paintLanes(painter, QSizeF(size()) / scale, m_frame, Colours::of(palette()));
}

} // namespace herdlock::ui
