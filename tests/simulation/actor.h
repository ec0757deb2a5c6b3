#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace herdlock::simulation {

/// What is known of one simulated thread. A thread starts with a copy of its parent's, so that a renewer or a
/// background refresh acts for the caller that started it.
struct Actor {
    std::size_t number = 0;
    std::size_t host = 0; ///< 0 is the world outside the hosts.
    bool invalidating = false;
    bool sawOutage = false;
    std::vector<std::size_t> tenures{};      ///< Every holding of a lock that it began.
    std::optional<std::size_t> unused{};     ///< The last of those, until a generation starts under it.
    std::optional<std::size_t> generation{}; ///< The last that it ended.
};

} // namespace herdlock::simulation
