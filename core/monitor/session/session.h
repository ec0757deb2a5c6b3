#pragma once

#include "base/files/home.h"
#include "catalog/profiles/profile.h"
#include "herdlock/guard/client.h"
#include "monitor/locks/lock_tracker.h"
#include "monitor/session/load_budget.h"
#include "monitor/session/watch_list.h"

namespace herdlock::ops {

/// One operator's connection to one database of one cache, and what the actions need with it. Thread-safe.
class Session {
public:
    struct Options {
        std::optional<Millis> expect{};     ///< See LockNaming.
        std::optional<LockName> lockName{}; ///< Wins over the profile and the recipes.
        bool hasDatabaseOption = false;     ///< The profile's database was chosen for this run, not saved.
        std::shared_ptr<Clock> clock = systemClock();
    };

    /// Contacts no server.
    static Result<std::shared_ptr<Session>> open(const Profile& profile, const Home& home,
                                                 const Options& options);

    /// `production` has the saved profiles of that kind, whose names a write may need.
    Session(Profile profile, const Backend& backend, const Home& home, const Options& options,
            std::vector<Profile> production = {},
            std::shared_ptr<LoadBudget> budget = std::make_shared<LoadBudget>());

    [[nodiscard]] std::uint32_t database() const { return m_profile.url.database; }
    /// This session, or the one for another database of its server, which lives as long as this does. Contacts
    /// no server. Another may only be asked for if the URL covers every database.
    Session& inDatabase(std::uint32_t number);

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
    [[nodiscard]] LoadBudget& budget() const { return *m_budget; }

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

    Options m_options;
    std::vector<Profile> m_production;
    std::shared_ptr<LoadBudget> m_budget;
    std::function<Backend(std::uint32_t)> m_openDatabase;
    std::mutex m_mutex;
    std::map<std::uint32_t, std::unique_ptr<Session>> m_others;
};

/// Session::inDatabase(), to keep.
inline std::shared_ptr<Session> inDatabase(const std::shared_ptr<Session>& session, std::uint32_t number) {
    return {session, &session->inDatabase(number)};
}

} // namespace herdlock::ops
