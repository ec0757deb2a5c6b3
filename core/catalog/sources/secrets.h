#pragma once

#include "base/text/placeholders.h"
#include "catalog/sources/source.h"

#include <stop_token>

namespace herdlock::ops {

/// Looks up every secret that the source names. See keychain::await() for the threads that may call it.
Result<Placeholders> findSecrets(const Source& source, const std::stop_token& stop);

/// An origin may repeat in its error what it was sent.
std::string withoutSecrets(const std::string& text, const Placeholders& secrets);

/// Fails for a name that no `{keychain:NAME}` could stand for.
Result<void> checkSecretName(const QString& name);

} // namespace herdlock::ops
