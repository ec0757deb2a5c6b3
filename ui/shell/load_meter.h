#pragma once

#include "ui/monitor/monitor_feed.h"

#include <QMenu>
#include <QPushButton>

namespace herdlock::ui {

/// Shows the load that the window puts on its server, and has a menu that limits it.
class LoadMeter : public QPushButton {
    Q_OBJECT

public:
    /// A `percent` that is not on the menu gives the default.
    explicit LoadMeter(int percent);

    /// As a share of a core.
    [[nodiscard]] double limit() const { return m_percent / 100.0; }
    void display(const ops::LoadRate& load);

signals:
    void limitChosen(int percent);

private:
    int m_percent;
    ops::LoadRate m_load{};
};

} // namespace herdlock::ui
