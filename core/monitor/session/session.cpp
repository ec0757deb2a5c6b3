#include "monitor/session/session.h"

#include "catalog/profiles/cache_id.h"
#include "catalog/profiles/profile_store.h"
#include "monitor/connection/ssh_tunnel.h"

namespace herdlock::ops {

namespace {

Profile withProduction(Profile profile, const std::vector<Profile>& production) {
    const auto reached = std::ranges::find_if(
        production, [&](const Profile& each) { return reachesKeysOf(profile.url, each.url); });
    profile.savedAsProduction = reached == production.end() ? std::nullopt : std::optional(reached->name);
    return profile;
}

/// Among several profiles of one cache, nothing says whose recipes are meant.
Profile withSavedName(Profile profile, const ProfileStore& store) {
    auto same = profile.name.isEmpty() ? store.list() : std::vector<ProfileStore::Listed>();
    std::erase_if(same, [&](const ProfileStore::Listed& each) {
        return !each.profile || cacheIdOf(each.profile->url) != cacheIdOf(profile.url);
    });
    profile.savedAs = same.size() == 1 ? same.front().name : QString();
    return profile;
}

} // namespace

Result<std::shared_ptr<Session>> Session::open(const Profile& profile, const Home& home,
                                               const Options& options) {
    return openBackend(profile.url).map([&](const Backend& backend) {
        const ProfileStore store(home.profiles());
        const auto production = store.production();
        // A saved profile has rules of its own, for its own database.
        return std::make_shared<Session>(profile.name.isEmpty() || options.hasDatabaseOption
                                             ? withProduction(withSavedName(profile, store), production)
                                             : profile,
                                         backend, home, options, production);
    });
}

Session& Session::inDatabase(std::uint32_t number) {
    if (number == database()) {
        return *this;
    }
    Q_ASSERT(m_profile.url.coversEveryDatabase());
    const std::scoped_lock lock(m_mutex);
    std::unique_ptr<Session>& other = m_others[number];
    if (!other) {
        Profile profile = m_profile;
        profile.url = profile.url.inDatabase(number);
        other = std::make_unique<Session>(withProduction(profile, m_production), m_openDatabase(number), m_home,
                                          m_options, std::vector<Profile>(), m_budget);
    }
    return *other;
}

Session::Session(Profile profile, const Backend& backend, const Home& home, const Options& options,
                 std::vector<Profile> production, std::shared_ptr<LoadBudget> budget)
    : m_profile(std::move(profile)),
      m_databases(backend, m_profile),
      m_inspector(backend.inspector),
      m_client(std::make_shared<Client>(m_databases.at().store, options.clock)),
      m_home(home),
      m_recipes(home.recipes(), m_profile),
      m_conventions(home.conventions(), m_profile.url.prefix),
      m_watchList(home.watchList(), cacheIdOf(m_profile.url)),
      m_naming{m_profile.lockName, options.lockName, options.expect},
      m_locks(LockReader(m_databases, *options.clock, [this] { return lockNames(); },
                         {m_profile.url.kind, m_profile.refreshWindow(), m_profile.url.database,
                          m_profile.url.prefix}),
              *options.clock, FirstSeenStore(home.firstSeenFile(), cacheIdOf(m_profile.url))),
      m_options(options),
      m_production(std::move(production)),
      m_budget(std::move(budget)),
      m_openDatabase(backend.inDatabase) {}

Result<std::string> Session::unmasked(const std::string& name, const std::stop_token& stop) const {
    const Masks hiding = masks();
    const auto glob = hiding.globBehind(name);
    if (!glob) {
        return name;
    }
    std::string found = name;
    const auto compare = [&, wanted = displayText(name)](std::string_view key, const KeyFacts&) {
        const bool isIt = hiding.displayText(key) == wanted;
        found = isIt ? key : found;
        return !isIt;
    };
    return m_inspector->scan(*glob, Detail::Name, compare, stop)
        .and_then([&](const ScanSummary& summary) -> Result<std::string> {
            if (!summary.endedEarly && !summary.gaps.empty()) {
                return tl::unexpected(summary.gaps.front());
            }
            return found;
        });
}

Millis Session::refreshWindowOf(std::string_view key) const {
    const auto recipes = m_recipes.current();
    const Recipe* recipe = recipes->find(key);
    return recipe != nullptr ? recipe->refreshWindow() : m_profile.refreshWindow();
}

} // namespace herdlock::ops
