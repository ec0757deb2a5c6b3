#include "ops/session.h"

#include "ops/profiles/read_only_store.h"

namespace herdlock::ops {

Result<std::shared_ptr<Session>> Session::open(const Profile& profile, const Home& home,
                                               const Options& options) {
    return Backend::open(profile.url).map([&](Backend backend) {
        return std::make_shared<Session>(profile, std::move(backend), home, options);
    });
}

Session::Session(Profile profile, Backend backend, const Home& home, const Options& options)
    : m_profile(std::move(profile)),
      m_backend(std::move(backend)),
      m_clock(options.clock),
      m_audit(home.auditLog()),
      m_recipes(home.recipes()),
      m_locks(*m_backend.inspector, *m_clock, m_recipes, Sightings(home.sightings(), m_profile.address()),
              {m_profile.lockName, m_backend.store->capabilities().tick, options.expect,
               m_profile.refreshWindow()}) {
    if (m_profile.readOnly) {
        m_backend.store = std::make_shared<ReadOnlyStore>(m_backend.store);
    }
}

Millis Session::refreshWindowOf(std::string_view key) const {
    const auto recipes = m_recipes.current();
    const Recipe* recipe = recipes->find(key);
    return recipe != nullptr ? recipe->refreshWindow() : m_profile.refreshWindow();
}

} // namespace herdlock::ops
