#pragma once

#include "base/text/display.h"

#include <functional>
#include <stop_token>

/// Passwords of profiles and secrets of recipes, in the desktop's keychain and nowhere else. Those that take
/// a `context` are for the main thread: they answer through its event loop, unless `context` has gone by then.
namespace herdlock::ops::keychain {

/// Nothing if there is no keychain, or no such password in it.
void read(const QString& entry, QObject* context, std::function<void(std::optional<std::string>)> done);
void write(const QString& entry, const std::string& password, QObject* context,
           std::function<void(Result<void>)> done);
void forget(const QString& entry, QObject* context, std::function<void()> done);

/// read() for any thread. From another than the main one, it needs the main event loop to be running.
std::optional<std::string> await(const QString& entry, const std::stop_token& stop);

/// A profile's entry is its name, which has no slash.
inline QString entryOfSecret(const QString& name) {
    return "secrets/" + name;
}

} // namespace herdlock::ops::keychain
