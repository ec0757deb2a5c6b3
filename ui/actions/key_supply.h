#pragma once

#include "actions/key_lists/key_list.h"
#include "catalog/keys/key_census.h"
#include "monitor/session/session.h"

#include <functional>
#include <stop_token>

namespace herdlock::ui {

/// Keys to warm that are not typed: a file, a selection, or those of a recipe.
struct KeySupply {
    static KeySupply of(const ops::KeyList& list) {
        return {list.from, [list](const ops::ListChoice&, const std::stop_token&) { return list; }};
    }
    /// A file, which is read anew for each plan, or a URL, which is fetched once.
    static KeySupply from(const QString& place);
    /// Looks for them anew for each plan.
    static KeySupply of(std::shared_ptr<const ops::Session> session, const ops::KeySelection& selection);

    QString title;
    /// Runs on a worker, for each plan.
    std::function<ops::ListResult(const ops::ListChoice&, const std::stop_token&)> read;
    bool expireTogether = false; ///< They are to be rebuilt even if fresh, and with a wide jitter.
    bool takesChoice = false;    ///< Of a column and a template.
};

} // namespace herdlock::ui
