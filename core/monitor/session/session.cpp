#include "monitor/session/session.h"

#include "catalog/profiles/cache_id.h"
#include "catalog/profiles/profile_store.h"

namespace herdlock::ops {

Result<std::shared_ptr<Session>> Session::open(const Profile& profile, const Home& home,
                                               const Options& options) {
    return Backend::open(profile.url).map([&](const Backend& backend) {
        Profile opened = profile;
        opened.savedAsProduction = profile.name.isEmpty()
                                       ? ProfileStore(home.profiles()).productionReachedBy(profile.url)
                                       : std::nullopt;
        return std::make_shared<Session>(std::move(opened), backend, home, options);
    });
}

Session::Session(Profile profile, const Backend& backend, const Home& home, const Options& options)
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
                         {m_profile.url.kind, m_profile.refreshWindow()}),
              *options.clock, FirstSeenStore(home.firstSeenFile(), cacheIdOf(m_profile.url))) {}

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
