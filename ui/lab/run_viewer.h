#pragma once

#include "ui/common/form.h"
#include "ui/common/label.h"
#include "ui/common/segments.h"
#include "ui/lab/lane_board.h"

#include <QElapsedTimer>
#include <QSlider>
#include <QTimer>

namespace herdlock::ui {

/// Follows a run as it happens. Afterwards it plays it again at any speed, or goes through one rebuild by
/// steps.
class RunViewer : public QWidget {
    Q_OBJECT

public:
    RunViewer();

    [[nodiscard]] LaneBoard& board() const { return *m_board; }
    void setFrame(lab::Frame frame);

private:
    [[nodiscard]] const lab::Frame& frame() const { return m_board->frame(); }
    [[nodiscard]] LaneBoard::View view() const { return static_cast<LaneBoard::View>(m_views->chosen()); }
    void buildPlayback();
    void buildStepping();
    void togglePlay();
    void play();
    void advance();
    void moveTo(Millis time);
    void findSequence();
    void showControls();

    LaneBoard* m_board = new LaneBoard;
    Segments* m_views = new Segments({{tr("Run"), "runView"},
                                      {tr("Steps"), "stepsView"},
                                      {tr("Code"), "codeView"},
                                      {tr("All figures"), "figuresView"}});
    QWidget* m_playback = new QWidget;
    QPushButton* m_play = newButton(tr("Replay"), "replay");
    QSlider* m_position;
    Label* m_clock = new Label({}, "value");
    QComboBox* m_speed = new QComboBox;
    QWidget* m_stepping = new QWidget;
    QComboBox* m_lane = new QComboBox;
    QPushButton* m_back = newButton(tr("Back"), "previousStep");
    QPushButton* m_forward = newButton(tr("Next step"), "nextStep");
    Label* m_count = new Label({}, "muted");
    QTimer m_ticker;
    QElapsedTimer m_sinceTick;
};

} // namespace herdlock::ui
