#pragma once

#include "ops/warming/key_list.h"

#include <functional>
#include <stop_token>

namespace herdlock::ui {

/// Keys to warm that are not typed: a file, a selection, or those of a recipe.
struct KeySupply {
    QString title;
    /// Runs on a worker, for each plan.
    std::function<Result<ops::KeyList>(const std::stop_token&)> read;
};

} // namespace herdlock::ui
