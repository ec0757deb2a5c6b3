#pragma once

#include "ops/actions/audited_write.h"

namespace herdlock::ops {

struct ReleaseRequest {
    LockReport lock{};                 ///< As the operator saw it.
    std::optional<QString> instance{}; ///< What an earlier listing showed. Force never overrides it.
    bool force = false;
};

struct ReleasePlan {
    /// The lock, its holder and its verdict, in a line.
    [[nodiscard]] QString summary() const;
    [[nodiscard]] QString consequence() const;

    LockReport lock;
    bool force;
};

/// Does no I/O.
Planned<ReleasePlan> planRelease(const Profile& profile, const ReleaseRequest& request);
Outcome applyRelease(Session& session, const ReleasePlan& plan, const Approval& approval);

/// Removes the planned instance, or puts `successor` in its place, in one conditional step. An outcome says
/// why it was left. For actions that are already inside auditedWrite().
Result<std::optional<Outcome>> swapLock(Session& session, const ReleasePlan& plan,
                                        const std::optional<Write>& successor);

Outcome lockIsGone(std::string_view lock);
Outcome lockChanged(std::string_view lock);

} // namespace herdlock::ops
