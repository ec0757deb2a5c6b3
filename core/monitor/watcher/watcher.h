#pragma once

#include "catalog/profiles/profile_store.h"
#include "monitor/alerts/alerter.h"
#include "monitor/engine/cache_monitor.h"
#include "monitor/watcher/hold_histograms.h"

namespace herdlock::ops {

/// Monitors some caches with no display, follows the changes to their profiles, and posts their alerts. Its
/// sessions are read-only, whatever the profiles say. One thread calls run(), and any may call the rest.
class Watcher {
public:
    struct Options {
        Home home{};
        /// What is to be watched now. It is asked every few seconds.
        std::function<std::vector<ProfileStore::Listed>()> profiles{};
        /// Adds the passwords, and opens it.
        std::function<Result<std::shared_ptr<Session>>(const Profile&)> open{};
        std::vector<std::string> alsoWatched{};
        LockTracker::Depth depth = LockTracker::Depth::ByName;
        /// These two are called on the thread of run(), so they may block without delaying a monitor.
        std::function<void(const QString& cache, const HistoryEvent&)> onEvent{};
        std::function<void(const QString& message, bool isProblem)> onMessage{};
        std::shared_ptr<Clock> clock = systemClock();
    };

    Watcher(Options options, std::optional<Webhook> webhook);

    void run(const std::stop_token& stop);

    /// Those that are being watched, without their passwords.
    [[nodiscard]] std::vector<Profile> caches() const;
    /// From the latest snapshots, so it asks nothing of a cache.
    [[nodiscard]] QStringList metrics() const;

private:
    struct Running {
        std::shared_ptr<Session> session;
        std::unique_ptr<CacheMonitor> monitor;
        std::stop_source stop;
        std::unique_ptr<Worker> thread;
    };
    /// What other threads may know of a cache.
    struct Published {
        std::optional<Profile> profile;
        std::shared_ptr<const CacheSnapshot> snapshot{};
        HoldHistograms holds{};
    };
    struct Member {
        std::optional<Profile> saved; ///< As it was when its monitor was started, or last failed to be.
        std::optional<Error> problem;
        Instant nextTry;
        std::unique_ptr<Running> running;
    };

    void followProfiles();
    void follow(const QString& name, const Result<Profile>& profile, Member& member);
    Result<void> start(const QString& name, const Profile& profile, Member& member);
    void take(const QString& name, const std::shared_ptr<const CacheSnapshot>& snapshot);
    /// Has `call` made on the thread of run().
    void later(std::function<void()> call);
    void makeCalls();

    Options m_options;
    std::unique_ptr<Alerter> m_alerter; ///< Null without a webhook.
    std::map<QString, Member> m_members;

    mutable std::mutex m_mutex; ///< Never held across I/O.
    std::map<QString, Published> m_published;
    std::vector<std::function<void()>> m_calls;
};

} // namespace herdlock::ops
