#include "catalog/profiles/passwords.h"

#include "base/keychain/keychain.h"

namespace herdlock::ops {

Profile withSavedPasswords(Profile profile, const std::stop_token& stop) {
    for (const Login login : Login::all()) {
        if (login.isMissing(profile) && !profile.name.isEmpty()) {
            login.password(profile) = keychain::await(login.entry(profile.name), stop).value_or("");
        }
    }
    return profile;
}

std::optional<Login> missingLogin(const Profile& profile) {
    for (const Login login : Login::all()) {
        if (login.isMissing(profile)) {
            return login;
        }
    }
    return std::nullopt;
}

Profile withoutPasswords(Profile profile) {
    for (const Login login : Login::all()) {
        login.password(profile).clear();
    }
    return profile;
}

} // namespace herdlock::ops
