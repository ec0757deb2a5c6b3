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

Result<Value> Settings::encode(std::string output, const Capabilities& server) const {
    return ops::encode(std::move(output), encoding.value_or(Encoding::Raw), flags, server);
}

QString Recipe::sourceTitle() const {
    const std::array<QString, 3> titles{QObject::tr("Command"), "HTTP", "SQL"};
    return isTrigger() ? QObject::tr("%1 trigger").arg(titles.at(source.index())) : titles.at(source.index());
}

QString Recipe::rhythm() const {
    return every ? QObject::tr("every %1").arg(shown(*every)) : QObject::tr("ahead of expiry");
}

Blanks Recipe::blanksOf(std::string_view key) const {
    Blanks blanks = pattern.match(key).value_or(Blanks());
    blanks["key"] = key;
    return blanks;
}

Millis Recipe::refreshWindow() const {
    return settings.refreshAt.value_or(defaultRefreshAt(settings.ttl.value_or(Policy().ttl)));
}

} // namespace herdlock::ops
