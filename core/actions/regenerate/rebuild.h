#pragma once

#include "actions/regenerate/builder.h"
#include "actions/release/release.h"

namespace herdlock::ops {

struct RebuildJob {
    std::string key{};
    bool onlyIfDue = false;
    /// The lock to swap for our own.
    std::optional<ReleasePlan> replacing{};
    std::shared_ptr<const FamilySample> family{}; ///< May be null.
    std::optional<Millis> lastFor{}; ///< It is due within this time too, and jitter leaves it as much.
};

struct Attempt {
    Attempt(Outcome ended) : outcome(std::move(ended)) {}

    Outcome outcome;
    std::optional<OriginError> originError; ///< If it was the source that failed.
    Millis took{};                          ///< At the origin.
    bool askedOrigin = false;
};

/// Rebuilds one key under its lock. The old value stays unless there is a new one, and no lock is left
/// behind. For actions that are already inside auditedWrite().
Attempt rebuild(Session& session, const Builder& builder, Origin& origin, const RebuildJob& job,
                const std::stop_token& cancel);

} // namespace herdlock::ops
