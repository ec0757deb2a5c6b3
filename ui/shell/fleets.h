#pragma once

#include "training/demo/demo.h"
#include "ui/fleet/fleet.h"

namespace herdlock::ui {

/// The saved caches and, while a demo runs, its caches. The saved ones are monitored during a demo too, and a
/// critical finding on any cache raises a desktop notification.
class Fleets : public QObject {
    Q_OBJECT

public:
    Fleets(const ops::Home& home, QThreadPool& pool);

    [[nodiscard]] Fleet& saved() { return m_saved; }
    /// The demo's, if there is one.
    [[nodiscard]] Fleet& shown() { return m_demo ? *m_demo : m_saved; }
    [[nodiscard]] bool showsDemo() const { return m_demo != nullptr; }
    /// Null ends the demo.
    void setDemo(const ops::Demo* demo);
    void setLoadLimit(double limit);

    [[nodiscard]] std::shared_ptr<ops::Session> sessionOf(const ops::Profile& profile) const;
    [[nodiscard]] bool keeps(const MonitorFeed& feed) const;

signals:
    /// The fleet that was shown before lives until this returns.
    void shownChanged(herdlock::ui::Fleet& shown);
    void changed();
    void membersChanged();

private:
    void attach(Fleet& fleet);

    QThreadPool& m_pool;
    double m_loadLimit = ops::defaultLoadLimit;
    Fleet m_saved;
    std::unique_ptr<Fleet> m_demo;
};

} // namespace herdlock::ui
