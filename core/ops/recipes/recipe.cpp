#include "ops/recipes/recipe.h"

#include "herdlock/guard/strategy.h"

namespace herdlock::ops {

Settings Settings::over(const Settings& fallback) const {
    const auto either = [&](auto member) { return this->*member ? this->*member : fallback.*member; };
    return {either(&Settings::ttl),     either(&Settings::lease),         either(&Settings::refreshAt),
            either(&Settings::timeout), either(&Settings::jitterPercent), either(&Settings::encoding),
            either(&Settings::flags)};
}

Policy Settings::policy(const LockName& lockName) const {
    const Policy defaults;
    return {.ttl = ttl.value_or(defaults.ttl),
            .refreshAt = refreshAt,
            .lease = lease,
            .longestGeneration = timeout.value_or(defaults.longestGeneration),
            .jitter = jitterPercent.value_or(0) / 100,
            .lockName = lockName.pattern()};
}

Millis Recipe::refreshWindow() const {
    return settings.refreshAt.value_or(defaultRefreshAt(settings.ttl.value_or(Policy().ttl)));
}

} // namespace herdlock::ops
