#pragma once

#include "base/files/home.h"
#include "catalog/profiles/profile.h"
#include "herdlock/guard/client.h"
#include "monitor/locks/lock_tracker.h"
#include "monitor/session/watch_list.h"

namespace herdlock::ops {

inline constexpr double defaultLoadLimit = 0.05;

/// One operator's connection to one cache, and what the actions need with it. Thread-safe.
class Session {
public:
    struct Options {
        std::optional<Millis> expect{};     ///< See LockNaming.
        std::optional<LockName> lockName{}; ///< Wins over the profile and the recipes.
        std::shared_ptr<Clock> clock = systemClock();
    };

    /// Contacts no server.
    static Result<std::shared_ptr<Session>> open(const Profile& profile, const Home& home,
                                                 const Options& options);

    Session(Profile profile, const Backend& backend, const Home& home, const Options& options);

    [[nodiscard]] const Profile& profile() const { return m_profile; }
    [[nodiscard]] const std::shared_ptr<Clock>& clock() const { return m_client->clock; }
    /// For actions only. On a read-only profile it refuses every write.
    [[nodiscard]] const std::shared_ptr<Client>& client() const { return m_client; }
    [[nodiscard]] Inspector& inspector() const { return *m_inspector; }
    /// For actions only.
    Databases& databases() { return m_databases; }
    [[nodiscard]] const Home& home() const { return m_home; }
    /// The matching recipe's, or else the profile's. Does no I/O.
    [[nodiscard]] Millis refreshWindowOf(std::string_view key) const;
    /// Does no I/O.
    [[nodiscard]] LockNames lockNames() const {
        return {m_naming, m_recipes.current(), m_conventions.current()};
    }
    /// Does no I/O.
    [[nodiscard]] Masks masks() const { return m_conventions.current()->masks; }
    /// The key or lock that a masked name stands for. Any other name, or one that is not found, is given back.
    [[nodiscard]] Result<std::string> unmasked(const std::string& name, const std::stop_token& stop = {}) const;
    [[nodiscard]] const WatchList& watchList() const { return m_watchList; }
    ConventionBook& conventions() { return m_conventions; }
    RecipeBook& recipes() { return m_recipes; }
    LockTracker& locks() { return m_locks; }

    /// The share of one server core that work which repeats by itself may take, on average.
    std::atomic<double> loadLimit = defaultLoadLimit;

private:
    Profile m_profile;
    Databases m_databases;
    std::shared_ptr<Inspector> m_inspector;
    std::shared_ptr<Client> m_client;
    Home m_home;
    RecipeBook m_recipes;
    ConventionBook m_conventions;
    WatchList m_watchList;
    LockNaming m_naming;
    LockTracker m_locks;
};

} // namespace herdlock::ops
