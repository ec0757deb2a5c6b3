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

    /// Until another is attached, its limit follows the menu.
    void attach(const std::shared_ptr<ops::Session>& session, const MonitorFeed& monitor);

signals:
    void limitChosen(int percent);

private:
    void apply();

    int m_percent;
    ops::LoadRate m_load{};
    std::weak_ptr<ops::Session> m_session;
};

} // namespace herdlock::ui
