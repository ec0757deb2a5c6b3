#include "herdlock/guard/strategy.h"

#include "herdlock/store/text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace herdlock {
namespace {

Millis scaled(Millis duration, double factor) {
    return std::chrono::floor<Millis>(duration * factor);
}

Result<void> checkPolicy(const Policy& policy) {
    struct Setting {
        std::string name;
        std::optional<Millis> value;
        Millis least;
        bool belowTtl;
    };
    for (const Setting& setting : {Setting{"TTL", policy.ttl, 1ms, false},
                                   {"lease", policy.lease, 1ms, true},
                                   {"refresh window", policy.refreshAt, 0ms, true},
                                   {"wait limit", policy.waitLimit, 0ms, false},
                                   {"timeout of a generation", policy.longestGeneration, 1ms, false},
                                   {"back-off", policy.backOff, 0ms, false},
                                   {"cost", policy.cost, 1ms, false}}) {
        if (!setting.value) {
            continue;
        }
        const std::string subject = "The " + setting.name + " (" + durationText(*setting.value) + ") must be ";
        if (*setting.value < setting.least || *setting.value > longestDuration) {
            return failure(ErrorCode::InvalidArgument, subject + "from " + durationText(setting.least) +
                                                           " to " + durationText(longestDuration) + ".");
        }
        if (setting.belowTtl && *setting.value >= policy.ttl) {
            return failure(ErrorCode::InvalidArgument, subject + "shorter than the TTL (" +
                                                           durationText(policy.ttl) +
                                                           "), or it would outlast the value that it is for.");
        }
    }
    if (std::isnan(policy.jitter) || policy.jitter < 0 || policy.jitter > 1) {
        return failure(ErrorCode::InvalidArgument, "The jitter must be from 0 to 100% of the TTL.");
    }
    if (!std::isfinite(policy.beta) || policy.beta <= 0) {
        return failure(ErrorCode::InvalidArgument, "Beta must be a number above 0. Try 1.");
    }
    if (policy.localGenerations == 0) {
        return failure(ErrorCode::InvalidArgument,
                       "The cap on local generations must be at least 1. For none, use Outage::Fail.");
    }
    return {};
}

} // namespace

Result<Strategy> strategyNamed(std::string_view name) {
    constexpr std::array<std::string_view, 5> names{"none", "wait", "status", "early", "xfetch"};
    const auto* found = std::ranges::find(names, lowerCase(name));
    if (found == names.end()) {
        return failure(ErrorCode::InvalidArgument,
                       quote(name) + " is not a strategy: use none, wait, status, early or xfetch.");
    }
    return static_cast<Strategy>(found - names.begin());
}

Millis defaultRefreshAt(Millis ttl) {
    return ttl / 6;
}

Result<ResolvedPolicy> ResolvedPolicy::from(const Policy& policy, const Capabilities& server) {
    return checkPolicy(policy)
        .and_then([&] { return LockName::parse(policy.lockName); })
        .map([&](const LockName& lockName) {
            const Millis refreshAt = policy.refreshAt.value_or(defaultRefreshAt(policy.ttl));
            // A window finer than the server's clock would never be seen.
            const bool tooFine = refreshAt > 0ms && refreshAt < server.tick && server.tick < policy.ttl;
            return ResolvedPolicy{.policy = policy,
                                  .lockName = lockName,
                                  .refreshAt = tooFine ? server.tick : refreshAt,
                                  .lease =
                                      std::max(policy.lease.value_or(std::min<Millis>(20s, policy.ttl / 2)),
                                               server.shortestLease),
                                  .tick = server.tick};
        });
}

Window ResolvedPolicy::window(std::optional<Millis> cost, double chance) const {
    if (policy.strategy != Strategy::XFetch || !cost) {
        return policy.strategy == Strategy::Early || policy.strategy == Strategy::XFetch ? Window(refreshAt)
                                                                                         : std::nullopt;
    }
    // A TTL may be a tick less than it says. The cap keeps a value from being due when it is published.
    const auto drawn = tick + *cost * policy.beta * -std::log1p(-chance);
    return drawn < policy.ttl - tick ? std::chrono::floor<Millis>(drawn) : policy.ttl - tick - 1ms;
}

Millis ResolvedPolicy::valueTtl(double chance) const {
    // Jitter stays a tick clear of the refresh window, so that no value is published already due.
    const Millis room = std::max(policy.ttl - refreshAt - tick - 1ms, 0ms);
    return policy.ttl - scaled(std::min(scaled(policy.ttl, policy.jitter), room), chance);
}

Millis pollPause(Millis waited, double chance) {
    return scaled(std::clamp<Millis>(waited / 10, 10ms, 100ms), 0.75 + (chance / 2));
}

} // namespace herdlock
