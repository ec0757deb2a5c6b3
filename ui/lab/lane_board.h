#pragma once

#include "training/lab/sequence.h"
#include "ui/lab/canvas.h"

#include <QWidget>

namespace herdlock::ui {

/// One of the pictures of a run.
class LaneBoard : public QWidget {
    Q_OBJECT

public:
    enum class View { Run, Steps, Code, Figures };

    LaneBoard();

    [[nodiscard]] const lab::Frame& frame() const { return m_frame; }
    [[nodiscard]] Millis time() const { return m_time; }
    [[nodiscard]] const lab::Sequence& sequence() const { return m_sequence; }
    [[nodiscard]] std::size_t step() const { return m_step; }

    void setFrame(lab::Frame frame);
    void setLeads(const QStringList& leads) { m_leads = leads; }
    void setView(View view);
    void setTime(Millis time);
    void setSequence(lab::Sequence sequence);
    void setStep(std::size_t step);
    /// Draws everything as large as there is room for.
    void setMagnified(bool magnified);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QSize leastSize() const;
    void describe();

    lab::Frame m_frame;
    QStringList m_leads;
    View m_view = View::Run;
    Millis m_time{};
    lab::Sequence m_sequence;
    std::size_t m_step = 0;
    bool m_magnified = false;
};

} // namespace herdlock::ui
