#pragma once

#include "ui/common/form.h"
#include "ui/common/label.h"
#include "ui/lab/canvas.h"

#include <QCheckBox>
#include <QSlider>

namespace herdlock::ui {

/// A control for everything in a setup.
class KnobPanel : public QWidget {
    Q_OBJECT

public:
    KnobPanel();

    [[nodiscard]] const lab::Setup& setup() const { return m_setup; }
    /// Keeps the backend, and the clients unless `setup` has a number of its own, because they depend on the
    /// machine. A lesson's lanes are its own, because its conclusion is about them.
    void setSetup(const lab::Setup& setup, bool choosesLanes);

signals:
    void changed();

private:
    struct Row {
        const lab::Knob& knob;
        std::vector<qint64> stops;
        QSlider* slider;
        Label* value;
    };

    void addLaneChoices();
    QLayout* addRow(const lab::Knob& knob);
    void showSetup();

    lab::Setup m_setup;
    int m_usualClients = m_setup.clients;
    QWidget* m_laneChoices = new QWidget;
    std::vector<std::pair<lab::LaneSpec, QCheckBox*>> m_lanes;
    std::vector<Row> m_rows;
};

} // namespace herdlock::ui
