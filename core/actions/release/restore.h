#pragma once

#include "actions/audit/audited_write.h"

namespace herdlock::ops {

struct RestorePlan {
    static QString consequence();
    /// What would be put back, in a line. It does not tell the value, which may be users' data.
    [[nodiscard]] QString summary(WallTime now) const;

    ReleasedKey key;
};

/// Finds what the release with this audit id has removed. Reads only files.
Planned<RestorePlan> planRestore(const Session& session, qint64 auditId);
/// Puts the key back with what is left of its life, unless one of that name is there.
Outcome applyRestore(Session& session, const RestorePlan& plan, const Approval& approval);
/// One after another, each with its own row in the audit log. The outcome is that of the first that was left.
Outcome applyRestores(Session& session, const std::vector<RestorePlan>& plans, const Approval& approval,
                      const std::stop_token& cancel);

} // namespace herdlock::ops
