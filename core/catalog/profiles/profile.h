#pragma once

#include "herdlock/guard/lock_name.h"
#include "herdlock/guard/strategy.h"
#include "herdlock/store/url.h"

#include <QUrl>

namespace herdlock::ops {

/// A cache, and the rules for touching it.
struct Profile {
    /// For messages and the header: the name, or the address if it has none.
    [[nodiscard]] QString title() const { return name.isEmpty() ? address() : name; }
    /// Never holds the password.
    [[nodiscard]] QString address() const { return QString::fromStdString(url.text()); }
    /// Of keys that no recipe speaks for.
    [[nodiscard]] Millis refreshWindow() const { return refreshAt.value_or(defaultRefreshAt(Policy().ttl)); }

    /// What has to be typed before an operator's write. Nothing unless this is a production cache.
    [[nodiscard]] std::optional<QString> nameToConfirm() const {
        return production ? title() : savedAsProduction;
    }

    /// Whether one session would serve both. The passwords do not count, nor do the group and `isMonitored`.
    [[nodiscard]] bool connectsAs(const Profile& other) const;

    bool operator==(const Profile&) const = default;

    QString name{}; ///< Empty for a connection that is not saved.
    Url url{};      ///< Its passwords stay in memory.
    bool hasPassword = false;
    bool readOnly = false;
    bool production = false; ///< Every operator write needs the title typed.
    LockName lockName{};
    std::optional<Millis> refreshAt{};
    bool hasSentinelPassword = false;
    QString group{};          ///< Such as "staging", on the All caches page.
    bool isMonitored = false; ///< The window may contact it without its being opened.
    QUrl watcher{};           ///< Whose history the window shows, in place of this machine's.
    /// For a connection or a database that is not saved: a production profile whose keys it reaches.
    std::optional<QString> savedAsProduction{};
    QString savedAs{}; ///< For a connection that is not saved: the only profile of the very same cache.
};

/// For Profile::watcher. Empty text gives an empty URL.
Result<QUrl> parseWatcherUrl(const std::string& text);

} // namespace herdlock::ops
