#include "ui/lab/run_viewer.h"

#include <QShortcut>
#include <QStyle>

namespace herdlock::ui {
namespace {

/// A click goes to that place, as in any player.
class Scrubber : public QSlider {
public:
    Scrubber() : QSlider(Qt::Horizontal) {}

protected:
    void mousePressEvent(QMouseEvent* event) override {
        constexpr int handle = 14;
        setValue(QStyle::sliderValueFromPosition(
            minimum(), maximum(), event->position().toPoint().x() - handle / 2, width() - handle));
        QSlider::mousePressEvent(event);
    }
};

} // namespace

RunViewer::RunViewer() : m_position(new Scrubber) {
    buildPlayback();
    buildStepping();
    auto* bar = new QHBoxLayout;
    bar->setSpacing(16);
    bar->addWidget(m_views);
    bar->addStretch();
    for (QWidget* controls : {m_playback, m_stepping}) {
        controls->layout()->setContentsMargins({});
        bar->addWidget(controls, 1);
    }
    // So that the picture keeps its size when controls come and go.
    bar->addStrut(m_play->sizeHint().height() + 6);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addWidget(m_board, 1);
    column->addLayout(bar);

    m_ticker.setInterval(50ms);
    m_ticker.callOnTimeout(this, &RunViewer::advance);
    connect(m_views, &Segments::changed, this, [this] {
        if (frame().over) {
            m_ticker.stop();
        }
        m_board->setView(view());
        findSequence();
    });
}

void RunViewer::buildPlayback() {
    m_position->setObjectName("position");
    m_position->setAccessibleName(tr("Moment of the run"));
    m_position->setSingleStep(100);
    m_position->setPageStep(1000);
    m_clock->setWordWrap(false);
    m_clock->setMinimumWidth(48);
    m_speed->setObjectName("speed");
    m_speed->setAccessibleName(tr("Speed of the replay"));
    for (const auto& [title, speed] :
         {std::pair(tr("Real time"), 1.0), {tr("4× slower"), 0.25}, {tr("10× slower"), 0.1}}) {
        m_speed->addItem(title, speed);
    }
    auto* row = new QHBoxLayout(m_playback);
    row->addWidget(m_play);
    row->addWidget(m_position, 1);
    row->addWidget(m_clock);
    row->addWidget(m_speed);
    connect(m_play, &QPushButton::clicked, this, &RunViewer::togglePlay);
    connect(m_position, &QSlider::valueChanged, this, [this](int time) { moveTo(Millis(time)); });
}

void RunViewer::buildStepping() {
    m_lane->setObjectName("steppedLane");
    m_lane->setAccessibleName(tr("Lane"));
    m_lane->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_count->setWordWrap(false);
    auto* row = new QHBoxLayout(m_stepping);
    row->addWidget(m_lane);
    row->addStretch();
    row->addWidget(m_count);
    connect(m_lane, &QComboBox::activated, this, &RunViewer::findSequence);
    for (const auto& [button, key] : {std::pair(m_back, Qt::Key_Left), {m_forward, Qt::Key_Right}}) {
        row->addWidget(button);
        // It takes the key past the last step too, where that would choose another view.
        new QShortcut(key, m_stepping, button, &QPushButton::click);
        connect(button, &QPushButton::clicked, this, [this, isBack = button == m_back] {
            m_board->setStep(isBack ? m_board->step() - 1 : m_board->step() + 1);
            showControls();
        });
    }
}

void RunViewer::setFrame(lab::Frame frame) {
    m_board->setFrame(std::move(frame));
    const lab::Frame& shown = m_board->frame();
    if (!shown.over && shown.elapsed > 0ms) {
        if (!m_ticker.isActive()) {
            m_views->choose(view() == LaneBoard::View::Code ? 0 : m_views->chosen());
            play();
        }
        return;
    }
    m_ticker.stop();
    m_lane->clear();
    for (const lab::LaneSpec& lane : shown.setup.lanes) {
        m_lane->addItem(lane.title());
    }
    // The cure is in the last lane.
    m_lane->setCurrentIndex(m_lane->count() - 1);
    if (view() == LaneBoard::View::Steps) {
        m_views->choose(0);
    }
    moveTo(shown.elapsed);
}

void RunViewer::togglePlay() {
    if (m_ticker.isActive()) {
        m_ticker.stop();
    } else {
        moveTo(m_board->time() < frame().elapsed ? m_board->time() : 0ms);
        play();
    }
    showControls();
}

void RunViewer::play() {
    m_sinceTick.start();
    m_ticker.start();
}

void RunViewer::advance() {
    const double speed = frame().over ? m_speed->currentData().toDouble() : 1;
    const Millis time = m_board->time() + Millis(qRound(static_cast<double>(m_sinceTick.restart()) * speed));
    if (!frame().over) {
        // Frames come ten times a second, so the picture is a little behind them in order to move evenly.
        m_board->setTime(std::clamp<Millis>(time, frame().elapsed - 250ms, frame().elapsed));
        return;
    }
    if (time >= frame().elapsed) {
        m_ticker.stop();
    }
    moveTo(std::min(time, frame().elapsed));
}

void RunViewer::moveTo(Millis time) {
    m_board->setTime(time);
    const QSignalBlocker quiet(m_position);
    m_position->setMaximum(static_cast<int>(frame().elapsed.count()));
    m_position->setValue(static_cast<int>(time.count()));
    m_clock->display(tr("%L1 s").arg(secondsOf(time), 0, 'f', 1));
    showControls();
}

void RunViewer::findSequence() {
    if (view() == LaneBoard::View::Steps) {
        const lab::LaneFrame& lane = frame().lanes.at(static_cast<std::size_t>(m_lane->currentIndex()));
        m_board->setSequence(
            lab::Sequence::of(lane, m_board->time() < frame().elapsed ? m_board->time() : 0ms));
    }
    showControls();
}

void RunViewer::showControls() {
    const bool isRecorded = frame().over && frame().elapsed > 0ms && !frame().lanes.empty();
    m_views->button(static_cast<int>(LaneBoard::View::Steps)).setEnabled(isRecorded);
    m_playback->setVisible(isRecorded && view() == LaneBoard::View::Run);
    m_stepping->setVisible(isRecorded && view() == LaneBoard::View::Steps);
    m_play->setText(m_ticker.isActive() ? tr("Pause") : tr("Replay"));
    const std::size_t steps = m_board->sequence().steps.size();
    m_count->display(steps == 0 ? QString() : tr("Step %1 of %2").arg(m_board->step() + 1).arg(steps));
    m_back->setEnabled(m_board->step() > 0);
    m_forward->setEnabled(m_board->step() + 1 < steps);
}

} // namespace herdlock::ui
