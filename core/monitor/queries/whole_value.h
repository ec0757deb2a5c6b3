#pragma once

#include "monitor/session/session.h"

namespace herdlock::ops {

inline constexpr std::size_t largestSavedValue = std::size_t{128} << 20U;
inline constexpr std::size_t largestCopiedValue = std::size_t{8} << 20U;

/// All of a key's value: its exact bytes, or for a hash, a list or a set, JSON with its members escaped as keys
/// are. It fails for one that is over `limit`, or that is seen to hold a session id.
Result<std::string> readWholeValue(const Session& session, const std::string& key, std::size_t limit,
                                   const std::stop_token& stop);

/// Into a file. Gives a sentence on what was saved.
Result<QString> saveWholeValue(const Session& session, const std::string& key, const QString& path,
                               const std::stop_token& stop);

} // namespace herdlock::ops
