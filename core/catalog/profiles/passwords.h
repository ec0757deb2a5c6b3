#pragma once

#include "catalog/profiles/login.h"

#include <stop_token>

namespace herdlock::ops {

/// With the passwords that it needs and lacks, as far as the keychain has them. Blocks as keychain::await()
/// does.
Profile withSavedPasswords(Profile profile, const std::stop_token& stop = {});
/// The first that it needs and lacks.
std::optional<Login> missingLogin(const Profile& profile);
Profile withoutPasswords(Profile profile);

} // namespace herdlock::ops
