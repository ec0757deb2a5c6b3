#pragma once

#include "herdlock/redis/connection.h"
#include "herdlock/store/inspector.h"

#include <array>

namespace herdlock::redis {

/// The commands that tell about a key without counting as a use of it, in the order in which they are sent.
enum class Asked : std::uint8_t { Nothing, Ttl, Type, Size };

constexpr Asked askedFor(Detail detail) {
    return std::array{Asked::Nothing, Asked::Ttl, Asked::Size}.at(static_cast<std::size_t>(detail));
}

/// Queues one command for each step up to `asked`.
void askFacts(Connection& connection, std::string_view name, Asked asked);
Lookup<KeyFacts> readFacts(std::span<const Reply> replies, std::uint16_t node);

} // namespace herdlock::redis
