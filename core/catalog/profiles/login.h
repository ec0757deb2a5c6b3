#pragma once

#include "catalog/profiles/profile.h"

#include <QObject>
#include <QRegularExpression>

#include <array>

namespace herdlock::ops {

inline constexpr const char* watcherTokenVariable = "HERDLOCK_WATCH_TOKEN";

/// An environment variable for one profile or host alone, such as HERDLOCK_PASSWORD_SHOP_EU for "shop-eu".
inline QString variableFor(const QString& stem, const QString& name) {
    return stem + "_" + name.toUpper().replace(QRegularExpression("[^A-Z0-9]"), "_");
}

/// One of the two passwords that a profile can have, and where it is found.
class Login {
public:
    static constexpr Login ofCache() { return Login(false); }
    static constexpr Login ofSentinels() { return Login(true); }
    static constexpr std::array<Login, 2> all();
    /// The one that a refusal is about, if any.
    static std::optional<Login> refusedIn(const Error& error) {
        const bool isSentinels = error.code == ErrorCode::SentinelRefused;
        return isSentinels || error.code == ErrorCode::LoginRefused ? std::optional(Login(isSentinels))
                                                                    : std::nullopt;
    }

    bool operator==(const Login&) const = default;

    template <class AnyProfile>
    [[nodiscard]] auto& password(AnyProfile& profile) const {
        return m_isSentinels ? profile.url.sentinel.password : profile.url.password;
    }
    template <class AnyProfile>
    [[nodiscard]] auto& isNeeded(AnyProfile& profile) const {
        return m_isSentinels ? profile.hasSentinelPassword : profile.hasPassword;
    }
    [[nodiscard]] bool isMissing(const Profile& profile) const {
        return isNeeded(profile) && password(profile).empty();
    }
    /// So that a password which is exported for one cache is not sent to a kind that wants none.
    [[nodiscard]] bool appliesTo(const Url& url) const {
        return m_isSentinels ? url.hasSentinels() : url.kind == ServerKind::Redis || !url.user.empty();
    }
    /// In the keychain. A profile's name has no slash.
    [[nodiscard]] QString entry(const QString& profile) const {
        return m_isSentinels ? "sentinels/" + profile : profile;
    }
    [[nodiscard]] const char* variable() const {
        return m_isSentinels ? "HERDLOCK_SENTINEL_PASSWORD" : "HERDLOCK_PASSWORD";
    }
    [[nodiscard]] QString variableOf(const QString& profile) const { return variableFor(variable(), profile); }
    [[nodiscard]] QString question(const Profile& profile) const {
        return (m_isSentinels ? QObject::tr("Password for the Sentinels of %1")
                              : QObject::tr("Password for %1"))
            .arg(profile.title());
    }

private:
    explicit constexpr Login(bool isSentinels) : m_isSentinels(isSentinels) {}

    bool m_isSentinels;
};

constexpr std::array<Login, 2> Login::all() {
    return {ofCache(), ofSentinels()};
}

} // namespace herdlock::ops
