#pragma once

#include "actions/audit/audited_write.h"

namespace herdlock::ops {

struct InvalidatePlan {
    static QString consequence();

    std::string key;
    /// What was seen that makes this more than dropping a cached copy. Such a plan needs force.
    std::optional<QString> risk{};
    bool force = false;
};

/// Looks at the key and at its lock.
Planned<InvalidatePlan> planInvalidate(Session& session, const std::string& key);
/// Refuses a plan with a risk that is not forced.
Planned<void> checkForced(const InvalidatePlan& plan);
Outcome applyInvalidate(Session& session, const InvalidatePlan& plan, const Approval& approval);

} // namespace herdlock::ops
