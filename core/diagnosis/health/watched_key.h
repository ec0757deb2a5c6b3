#pragma once

#include "catalog/keys/key_table.h"
#include "diagnosis/locks/lock_report.h"

namespace herdlock::ops {

/// One key of a watch list, as last seen.
struct WatchedKey {
    [[nodiscard]] bool isMissing() const { return row && !*row; }

    std::string name{};
    Lookup<KeyRow> row{}; ///< Without its name.
    std::optional<LockReport> lock{};
    std::optional<Error> lockProblem{}; ///< Why it is unknown whether it has a lock.
};

} // namespace herdlock::ops
