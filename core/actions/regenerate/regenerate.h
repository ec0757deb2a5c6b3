#pragma once

#include "actions/regenerate/rebuild.h"

namespace herdlock::ops {

struct RegenerateRequest {
    std::string key{};
    Arguments command{};  ///< Empty to use the matching recipe.
    KeyPattern pattern{}; ///< Gives `command` its captures, if it matches.
    Settings settings{};  ///< Win over the recipe's.
    /// For "release and regenerate": the lock to swap for our own.
    std::optional<ReleasePlan> replacing{};
    /// The recipe's source as the operator saw it. No other is used.
    std::optional<Source> shownSource{};
    /// If the cached value is serialized, the plan runs the source once to see that its output is too.
    bool triesSource = false;
};

struct RegeneratePlan {
    Builder builder;
    RebuildJob job;
};

/// Finds the recipe, and refuses whatever can be refused before a lock is touched.
Planned<RegeneratePlan> planRegenerate(Session& session, const RegenerateRequest& request,
                                       const std::stop_token& stop = {});
/// Takes the lock and runs the source. The old value stays unless there is a new one to store.
Outcome applyRegenerate(Session& session, const RegeneratePlan& plan, const Approval& approval,
                        const std::stop_token& cancel);

} // namespace herdlock::ops
