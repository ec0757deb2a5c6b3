#pragma once

#include "herdlock/store/inspector.h"

/// Counters, rate limiters, sessions and queues are written in bursts too, but nobody rebuilds them.
namespace herdlock::ops {

/// So many bytes of a value tell.
inline constexpr std::size_t tellingBytes = 32;

/// False if its name says that it is a session or a rate limiter, or belongs to one visitor.
bool mayBeRebuiltByName(std::string_view key);
/// False for a number, a HyperLogLog, any Redis type but a string, and what may be a lock.
bool mayBeRebuiltByValue(std::string_view key, const Head& head);
/// As the key of a session has, whatever else it is called.
bool hasLongId(std::string_view key);

} // namespace herdlock::ops
