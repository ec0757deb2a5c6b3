#pragma once

#include "catalog/profiles/profile.h"
#include "monitor/history/history.h"

#include <stop_token>

namespace herdlock::ops {

/// Asks the watcher that the profile names. Its token comes from the environment, or else from the keychain.
/// See keychain::await() for the threads that may call it.
Result<History> fetchHistory(const Profile& profile, const HistoryQuery& query, const std::stop_token& stop);

// A token belongs to one watcher, and must not reach another.
QString tokenVariableOf(const QUrl& watcher);
QString tokenEntryOf(const QUrl& watcher);

} // namespace herdlock::ops
