#pragma once

#include "ops/actions/audited_write.h"

namespace herdlock::ops {

struct InvalidatePlan {
    static QString consequence();

    std::string key;
};

/// Does no I/O.
Planned<InvalidatePlan> planInvalidate(const Session& session, const std::string& key);
Outcome applyInvalidate(Session& session, const InvalidatePlan& plan, const Approval& approval);

} // namespace herdlock::ops
