#include "catalog/recipes/recipe.h"

#include "catalog/profiles/cache_id.h"
#include "herdlock/guard/strategy.h"

namespace herdlock::ops {

Settings Settings::over(const Settings& fallback) const {
    const auto either = [&](auto member) { return this->*member ? this->*member : fallback.*member; };
    return {either(&Settings::ttl),           either(&Settings::lease),
            either(&Settings::refreshAt),     either(&Settings::timeout),
            either(&Settings::jitterPercent), either(&Settings::encoding),
            either(&Settings::flags),         allowsEmpty || fallback.allowsEmpty,
            either(&Settings::mustContain),   spreadsCliff || fallback.spreadsCliff};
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

QString Settings::text() const {
    QStringList parts;
    const auto add = [&](const QString& form, const auto& setting, auto show) {
        if (setting) {
            parts += form.arg(show(*setting));
        }
    };
    const auto duration = [](Millis value) { return displayText(value); };
    add(QObject::tr("TTL %1"), ttl, duration);
    add(QObject::tr("jitter %1%"), jitterPercent, std::identity());
    add(QObject::tr("refresh window %1"), refreshAt, duration);
    add(QObject::tr("lease %1"), lease, duration);
    add(QObject::tr("timeout %1"), timeout, duration);
    add(QObject::tr("encoding %1"), encoding, [](Encoding each) { return displayText(nameOf(each)); });
    add(QObject::tr("flags %1"), flags, std::identity());
    parts += allowsEmpty ? QStringList(QObject::tr("empty output allowed")) : QStringList();
    parts += mustContain ? QStringList(QObject::tr("a text that the output must contain")) : QStringList();
    return parts.join(", ");
}

QString Recipe::sourceTitle() const {
    const std::array<QString, 3> titles{QObject::tr("Command"), "HTTP", "SQL"};
    return isTrigger() ? QObject::tr("%1 trigger").arg(titles.at(source.index())) : titles.at(source.index());
}

QString Recipe::account() const {
    const auto* command = std::get_if<CommandSource>(&source);
    const QStringList hosts = command == nullptr ? QStringList() : hostsIn(*command);
    const QString place =
        hosts.isEmpty() ? placeOf(source) : QObject::tr("%1 with %2").arg(placeOf(source), hosts.join(", "));
    if (name.isEmpty()) {
        return QObject::tr("A typed command, which runs %1.").arg(place);
    }
    return (command != nullptr ? QObject::tr("Recipe '%1', which runs %2.")
                               : QObject::tr("Recipe '%1', which asks %2."))
        .arg(name, place);
}

bool Recipe::isFor(const Profile& cache) const {
    return caches.isEmpty() || std::ranges::any_of(caches, [&](const QString& name) {
               const auto url = Url::parse(name.toStdString());
               return url ? cacheIdOf(*url) == cacheIdOf(cache.url)
                          : name.compare(cache.name.isEmpty() ? cache.savedAs : cache.name,
                                         Qt::CaseInsensitive) == 0;
           });
}

bool Recipe::sharesCacheWith(const Recipe& other) const {
    return caches.isEmpty() || other.caches.isEmpty() || std::ranges::any_of(caches, [&](const QString& name) {
               return other.caches.contains(name, Qt::CaseInsensitive);
           });
}

QString Recipe::rhythm() const {
    return every ? QObject::tr("every %1").arg(displayText(*every)) : QObject::tr("ahead of expiry");
}

Placeholders Recipe::placeholdersOf(std::string_view key) const {
    Placeholders placeholders = pattern.match(key).value_or(Placeholders());
    placeholders["key"] = key;
    return placeholders;
}

Millis Recipe::refreshWindow() const {
    return settings.refreshAt.value_or(defaultRefreshAt(settings.ttl.value_or(Policy().ttl)));
}

} // namespace herdlock::ops
