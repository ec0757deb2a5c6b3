#pragma once

#include "ui/lab/lane_picture.h"

#include <QWidget>

namespace herdlock::ui {

/// The lanes of one frame.
class LaneBoard : public QWidget {
    Q_OBJECT

public:
    LaneBoard();

    [[nodiscard]] const lab::Frame& frame() const { return m_frame; }
    void setFrame(lab::Frame frame);
    /// Draws everything as large as there is room for.
    void setMagnified(bool magnified);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    lab::Frame m_frame;
    bool m_magnified = false;
};

} // namespace herdlock::ui
