#pragma once

#include "ui/actions/activity_list.h"
#include "ui/keys/key_detail.h"
#include "ui/monitor/monitor_feed.h"

namespace herdlock::ui {

/// What can be done with the key that is open, in whichever table it was picked.
class KeyActions : public QObject {
    Q_OBJECT

public:
    KeyActions(std::shared_ptr<ops::Session> session, MonitorFeed& monitor, ActivityList& activities,
               QThreadPool& pool, QWidget* page);

    [[nodiscard]] const KeyDetail::Actions& all() const { return m_actions; }
    void addTo(QWidget& table) const;
    /// Nothing disables them.
    void setKey(const std::optional<std::string>& key, KeyType type);
    /// Why the key cannot be regenerated, or empty.
    [[nodiscard]] const QString& obstacle() const { return m_obstacle; }

private:
    [[nodiscard]] QString obstacleTo(ops::Operation operation, KeyType type) const;

    std::shared_ptr<ops::Session> m_session;
    const MonitorFeed& m_monitor;
    std::string m_key;
    QString m_obstacle;
    KeyDetail::Actions m_actions{};
};

} // namespace herdlock::ui
