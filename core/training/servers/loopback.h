#pragma once

#include "herdlock/net/descriptor.h"

#include <cstdint>

namespace herdlock::ops {

/// Gives the port that it got, or 0.
std::uint16_t bindToLoopback(const Descriptor& socket);

/// A loopback port that nothing listens on, and that the system hands to no other program for a minute. A
/// server that sets SO_REUSEADDR can take it by its number.
std::uint16_t reservePort();

} // namespace herdlock::ops
