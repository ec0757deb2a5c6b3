#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace herdlock {

enum class Strategy {
    None,   ///< Everyone who misses generates. The baseline that shows the stampede.
    Wait,   ///< One caller generates; the rest wait for the value.
    Status, ///< One caller generates; the rest are told NotFound at once.
    Early,  ///< As Wait, and shortly before expiry one caller regenerates while the rest get the old value.
    XFetch, ///< As Early, but each call throws dice, and the odds rise as expiry nears.
};

/// What a fetch does when the cache server cannot be reached, or takes no writes.
enum class Outage { GenerateLocally, Fail };

/// Set the fields by name: later releases add more at the end.
struct Policy {
    Strategy strategy = Strategy::Early;
    std::chrono::milliseconds ttl = std::chrono::seconds(600);
    /// Under Early a value is due once this much of its TTL is left. A sixth of the TTL by default.
    std::optional<std::chrono::milliseconds> refreshAt{};
    /// How long the lock outlives a dead holder. By default 20 s, or half the TTL if that is less.
    /// On memcached it is never under 3 s.
    std::optional<std::chrono::milliseconds> lease{};
    std::chrono::milliseconds waitLimit = std::chrono::seconds(30);
    /// After this long the generator is asked to stop, and its lease is no longer renewed.
    std::chrono::milliseconds longestGeneration = std::chrono::minutes(5);
    /// How long the lock stays after a failed generation, to spare a sick origin.
    std::chrono::milliseconds backOff = std::chrono::seconds(1);
    /// Shortens each TTL by up to this share (0 to 1), so that keys filled together expire apart.
    double jitter = 0;
    std::string lockName = "lock:{key}";
    Outage outage = Outage::GenerateLocally;
    /// In an outage, the client generates at most this many keys at once. Further callers queue.
    std::size_t localGenerations = 8;
    /// Under XFetch a value is due when its TTL is at most cost * beta * -ln(random).
    double beta = 1;
    /// The time that a generation takes. By default it is measured, and until then XFetch acts as Early.
    std::optional<std::chrono::milliseconds> cost{};
    /// Above 0, due values are refreshed on up to this many threads, so that not even the winner waits. The
    /// generator is then copied, and must not refer to anything that ends before the guard does.
    std::size_t backgroundRefreshes = 0;
};

} // namespace herdlock
