#pragma once

#include "base/values/encoding.h"
#include "catalog/keys/key_pattern.h"
#include "catalog/profiles/profile.h"
#include "catalog/sources/source.h"
#include "herdlock/guard/lock_name.h"
#include "herdlock/guard/policy.h"

namespace herdlock::ops {

/// How a value is generated and stored. What is left unset falls to the recipe, then to Policy's defaults.
struct Settings {
    [[nodiscard]] Settings over(const Settings& fallback) const;
    [[nodiscard]] Policy policy(const LockName& lockName) const;
    /// Those that are set: "TTL 5 s, jitter 0%"
    [[nodiscard]] QString text() const;
    bool operator==(const Settings&) const = default;

    std::optional<Millis> ttl{};
    std::optional<Millis> lease{};
    std::optional<Millis> refreshAt{};
    std::optional<Millis> timeout{};
    std::optional<double> jitterPercent{};
    std::optional<Encoding> encoding{};
    std::optional<std::uint32_t> flags{};
    bool allowsEmpty = false;
    std::optional<std::string> mustContain{}; ///< With placeholders for the key and its captures.
    bool spreadsCliff = false;                ///< The operator has asked a warm run for jitter.
};

/// Who stores a rebuilt value.
enum class Writer {
    Herdlock,
    Application,        ///< The source is a trigger, which runs while Herdlock holds the lock.
    LockingApplication, ///< The same, but the application takes its lock by itself.
};

/// No recipe keeps more keys warm.
inline constexpr std::size_t mostKeptKeys = 10'000;

/// How a family of keys is rebuilt.
struct Recipe {
    [[nodiscard]] Millis refreshWindow() const;
    [[nodiscard]] bool isTrigger() const { return writer != Writer::Herdlock; }
    /// Such as "HTTP" or "Command trigger".
    [[nodiscard]] QString sourceTitle() const;
    /// Its name and the place of its source, for the audit log. Arguments and URLs may hold a password.
    [[nodiscard]] QString account() const;
    /// Whether it may run on this cache.
    [[nodiscard]] bool isFor(const Profile& cache) const;
    /// Whether there can be a cache on which both run.
    [[nodiscard]] bool sharesCacheWith(const Recipe& other) const;
    /// "every 5 min" or "ahead of expiry"
    [[nodiscard]] QString rhythm() const;
    /// The captures of the pattern, and `key`.
    [[nodiscard]] Placeholders placeholdersOf(std::string_view key) const;
    bool operator==(const Recipe&) const = default;

    QString name{}; ///< Empty for a command that is typed once.
    KeyPattern pattern{};
    Source source{};
    Writer writer = Writer::Herdlock;
    Settings settings{};
    std::optional<Millis> expect{}; ///< How long a generation should take, for verdicts.
    std::optional<LockName> lockName{};
    QString convention{};            ///< The name of the one that the application locks by.
    std::vector<std::string> keep{}; ///< Keys and ranges to keep warm, as typed.
    std::optional<Millis> every{};   ///< Without it, they are refreshed in their refresh window.
    QStringList caches{};            ///< The names or URLs of the profiles that it is for. Empty for all.
};

} // namespace herdlock::ops
