#pragma once

#include "ops/display.h"

#include <functional>

/// Passwords of profiles, in the desktop's keychain and nowhere else. Call these on the main thread: they
/// answer through its event loop, unless `context` has gone by then.
namespace herdlock::ops::keychain {

/// Nothing if there is no keychain, or no such password in it.
void read(const QString& profile, QObject* context, std::function<void(std::optional<std::string>)> done);
void write(const QString& profile, const std::string& password, QObject* context,
           std::function<void(Result<void>)> done);
void forget(const QString& profile, QObject* context, std::function<void()> done);

} // namespace herdlock::ops::keychain
