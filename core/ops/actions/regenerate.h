#pragma once

#include "ops/actions/release.h"
#include "ops/recipes/command_source.h"

namespace herdlock::ops {

struct RegenerateRequest {
    std::string key{};
    Arguments command{};  ///< Empty to use the matching recipe.
    KeyPattern pattern{}; ///< Gives `command` its captures, if it matches.
    Settings settings{};  ///< Win over the recipe's.
    /// For "release and regenerate": the lock to swap for our own.
    std::optional<ReleasePlan> replacing{};
    /// The recipe's command as the operator saw it. No other is run.
    std::optional<Arguments> shownCommand{};
};

struct RegeneratePlan {
    std::string key;
    CommandSource source;
    Settings settings;
    std::optional<QString> recipe;
    std::optional<ReleasePlan> replacing;
};

/// Finds the recipe, and refuses whatever can be refused before a lock is touched.
Planned<RegeneratePlan> planRegenerate(Session& session, const RegenerateRequest& request);
/// Takes the lock and runs the source. The old value stays unless there is a new one to store.
Outcome applyRegenerate(Session& session, const RegeneratePlan& plan, const Approval& approval,
                        const std::stop_token& cancel);

} // namespace herdlock::ops
