#pragma once

#include "herdlock/store/error.h"

#include <chrono>
#include <string>
#include <string_view>

namespace herdlock {

using namespace std::chrono_literals;
using Millis = std::chrono::milliseconds;

/// Keeps sums of durations far from overflow, and memcached's timestamps within 32 bits.
inline constexpr Millis longestDuration = std::chrono::days(3650);

/// Reads `500ms`, `20s`, `5m`, `2h`, `31d` or plain seconds.
Result<Millis> parseDuration(std::string_view text);

/// Exact, in the largest unit that divides it; parseDuration() reads it back.
std::string durationText(Millis duration);

} // namespace herdlock
