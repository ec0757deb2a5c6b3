#include "ops/session.h"

#include "ops/profiles/read_only_store.h"

namespace herdlock::ops {

Result<std::shared_ptr<Session>> Session::open(const Profile& profile, const Home& home,
                                               const Options& options) {
    return Backend::open(profile.url).map([&](const Backend& backend) {
        return std::make_shared<Session>(profile, backend, home, options);
    });
}

Session::Session(Profile profile, const Backend& backend, const Home& home, const Options& options)
    : m_profile(std::move(profile)),
      m_inspector(backend.inspector),
      m_client(std::make_shared<Client>(
          m_profile.readOnly ? std::make_shared<ReadOnlyStore>(backend.store) : backend.store, options.clock)),
      m_audit(home.auditLog()),
      m_recipes(home.recipes()),
      m_naming{m_profile.lockName, options.lockName},
      m_locks(*m_inspector, *options.clock, m_recipes, Sightings(home.sightings(), m_profile.address()),
              {m_naming, backend.store->capabilities().tick, options.expect, m_profile.refreshWindow()}) {}

Millis Session::refreshWindowOf(std::string_view key) const {
    const auto recipes = m_recipes.current();
    const Recipe* recipe = recipes->find(key);
    return recipe != nullptr ? recipe->refreshWindow() : m_profile.refreshWindow();
}

} // namespace herdlock::ops
