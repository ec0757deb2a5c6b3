#include "catalog/keys/usual_ttl.h"

#include "herdlock/guard/strategy.h"

#include <algorithm>
#include <array>
#include <vector>

namespace herdlock::ops {
namespace {

using Role = UsualTtl::Key::Role;

/// Fewer keys may be exceptions.
constexpr std::size_t fewestKeys = 3;

/// A TTL has run down a little by the time it is read, and people choose round ones.
Millis roundedUp(Millis ttl) {
    constexpr auto usual = std::to_array<Millis>(
        {30s, 1min, 2min, 3min, 5min, 10min, 15min, 20min,   30min,    1h,       2h,
         3h,  4h,   6h,   8h,   12h,  24h,   48h,   7 * 24h, 14 * 24h, 30 * 24h, 365 * 24h});
    const auto* next = std::ranges::lower_bound(usual, ttl);
    return next != usual.end() && *next <= ttl * 1.05 ? *next : std::chrono::ceil<std::chrono::seconds>(ttl);
}

/// The key that was written last shows it best, but one far beyond the others is an exception. Among few keys,
/// wide gaps are normal.
Millis longestOf(const std::vector<Millis>& sorted) {
    const Millis high = sorted.size() < fewestKeys ? sorted.back() : sorted[(sorted.size() - 1) * 9 / 10];
    return roundedUp(
        *std::prev(std::ranges::upper_bound(sorted, sorted.size() < 20 ? high * 4 : high + high / 4)));
}

std::vector<Millis> timesLeft(std::span<const UsualTtl::Key> keys, const auto& counts) {
    std::vector<Millis> times;
    for (const auto& [left, role] : keys) {
        if (left && counts(*left, role)) {
            times.push_back(*left);
        }
    }
    std::ranges::sort(times);
    return times;
}

std::optional<Millis> lengthOf(std::span<const UsualTtl::Key> keys) {
    const Millis due = defaultRefreshAt(Policy().ttl);
    const auto telling =
        timesLeft(keys, [&](Millis left, Role role) { return role == Role::Other || left > due; });
    if (!telling.empty() && longestOf(telling) >= Policy().ttl) {
        return longestOf(telling);
    }
    // A short TTL needs more evidence, because keys with little time left may just be old. Keys that are
    // written all the time are spread out.
    const auto foreign = timesLeft(keys, [&](Millis left, Role role) {
        return role == Role::Other || (role == Role::Rebuilt && left > due);
    });
    const auto all = timesLeft(keys, [](Millis, Role role) { return role != Role::KeptWarm; });
    const bool areSpread = all.size() >= 10 && all.front() <= all.back() / 2;
    const Millis longest = foreign.size() >= fewestKeys || areSpread ? longestOf(all) : 0ms;
    return longest >= 10s ? std::optional(longest) : std::nullopt;
}

} // namespace

UsualTtl UsualTtl::of(std::span<const Key> keys) {
    const auto all = timesLeft(keys, [](Millis, Role) { return true; });
    const std::size_t eternal = keys.size() - all.size();
    UsualTtl usual{.length = lengthOf(keys), .neverExpires = eternal >= fewestKeys && eternal > 9 * all.size()};
    if (all.size() >= 10) {
        const Millis last = all[all.size() * 9 / 10];
        usual.isCliff = last < 24h && last - all[all.size() / 10] <= std::max<Millis>(1min, last / 30);
    }
    return usual;
}

} // namespace herdlock::ops
