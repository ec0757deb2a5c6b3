#pragma once

#include "actions/warming/key_list.h"
#include "catalog/keys/key_census.h"
#include "monitor/session/session.h"

#include <functional>
#include <stop_token>

namespace herdlock::ui {

/// Keys to warm that are not typed: a file, a selection, or those of a recipe.
struct KeySupply {
    static KeySupply of(const ops::KeyList& list) {
        return {list.from, [list](const std::stop_token&) { return list; }};
    }
    /// Looks for them anew for each plan.
    static KeySupply of(std::shared_ptr<const ops::Session> session, const ops::KeySelection& selection);

    QString title;
    /// Runs on a worker, for each plan.
    std::function<Result<ops::KeyList>(const std::stop_token&)> read;
    bool expireTogether = false; ///< They are to be rebuilt even if fresh, and with a wide jitter.
};

} // namespace herdlock::ui
