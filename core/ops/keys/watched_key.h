#pragma once

#include "ops/keys/key_table.h"
#include "ops/locks/lock_report.h"

namespace herdlock::ops {

/// One key of a watch list, as last seen.
struct WatchedKey {
    [[nodiscard]] bool isMissing() const { return row && !*row; }

    std::string name{};
    Lookup<KeyRow> row{}; ///< Without its name.
    std::optional<LockReport> lock{};
};

} // namespace herdlock::ops
