#pragma once

#include "base/text/placeholders.h"

#include <stop_token>

namespace herdlock::ops {

/// Looks up these secrets. See keychain::await() for the threads that may call it.
Result<Placeholders> findSecrets(const std::vector<std::string>& placeholders, const std::stop_token& stop);
/// The text with each `{env:NAME}` and `{keychain:NAME}` filled in as it is.
Result<std::string> withSecrets(const std::string& text, const std::stop_token& stop = {});

/// An origin may repeat in its error what it was sent.
std::string withoutSecrets(const std::string& text, const Placeholders& secrets);

/// Fails for a name that no `{keychain:NAME}` could stand for.
Result<void> checkSecretName(const QString& name);

} // namespace herdlock::ops
