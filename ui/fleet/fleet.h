#pragma once

#include "catalog/profiles/profile_store.h"
#include "ui/monitor/monitor_feed.h"

namespace herdlock::ui {

/// The saved caches, with a monitor for each that is open or may be monitored in the background. No other is
/// contacted.
class Fleet : public QObject {
    Q_OBJECT

public:
    struct Member {
        Result<ops::Profile> profile; ///< As it is saved.
        std::shared_ptr<MonitorFeed> feed{};
        std::optional<Error> problem{};       ///< Why it is not monitored, though it may be.
        std::shared_ptr<JobRunner> starter{}; ///< Null until it has been tried.
    };

    Fleet(ops::Home home, QThreadPool& pool) : m_home(std::move(home)), m_pool(pool) {}

    /// By name.
    [[nodiscard]] const std::map<QString, Member>& members() const { return m_members; }
    [[nodiscard]] int criticalCount() const;
    void setProfiles(const std::vector<ops::ProfileStore::Listed>& profiles);
    void setLoadLimit(double limit);

    /// The session that monitors exactly this profile, if any.
    [[nodiscard]] std::shared_ptr<ops::Session> sessionOf(const ops::Profile& profile) const;
    /// Brings a cache to the foreground, and gives its feed. The one that was open before is closed.
    std::shared_ptr<MonitorFeed> open(const std::shared_ptr<ops::Session>& session);
    /// The open cache goes on in the background if it may, and stops otherwise.
    void close();
    /// Whether it would go on in the background.
    [[nodiscard]] bool keeps(const MonitorFeed& feed) const;

signals:
    /// The members have, or any one's snapshot.
    void changed();
    void membersChanged();
    void alarmed(const QString& cache, const std::vector<herdlock::ops::Finding>& findings);

private:
    void reconcile();
    void start(const QString& name, Member& member);
    std::shared_ptr<MonitorFeed> newFeed(const std::shared_ptr<ops::Session>& session);
    void stopIfRefused(const QString& name, const MonitorFeed& feed);

    ops::Home m_home;
    QThreadPool& m_pool;
    double m_loadLimit = ops::defaultLoadLimit;
    std::map<QString, Member> m_members;
    std::shared_ptr<MonitorFeed> m_open; ///< It need not be a member's.
};

} // namespace herdlock::ui
