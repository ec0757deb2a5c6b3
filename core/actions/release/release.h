#pragma once

#include "actions/audit/audited_write.h"

namespace herdlock::ops {

struct ReleaseRequest {
    LockReport lock{};                 ///< As the operator saw it.
    std::optional<QString> instance{}; ///< What an earlier listing showed. Force never overrides it.
    bool force = false;
};

struct ReleasePlan {
    /// The lock, its holder and its verdict, in a line, and how long before `now` they were seen.
    [[nodiscard]] QString summary(Instant now) const;
    [[nodiscard]] QString consequence() const;
    /// The part of that which depends on the lock.
    [[nodiscard]] QStringList sideEffects() const;

    LockReport lock;
    bool force;
    /// Set when it is applied. What is removed is then kept under it, so that the release can be undone.
    std::optional<qint64> auditId{};
};

/// Does no I/O.
Planned<ReleasePlan> planRelease(const Profile& profile, const ReleaseRequest& request);
Outcome applyRelease(Session& session, const ReleasePlan& plan, const Approval& approval);
/// One after another, each by its own instance and with its own row in the audit log. The outcome is that of
/// the first that failed, or else of the first that was left.
Outcome applyReleases(Session& session, const std::vector<ReleasePlan>& plans, const Approval& approval,
                      const std::function<void(const ReleasePlan&, const Outcome&)>& ended,
                      const std::stop_token& cancel);

/// Removes the planned instance, or puts `successor` in its place, in one conditional step. An outcome says
/// why it was left. For actions that are already inside auditedWrite().
Result<std::optional<Outcome>> swapLock(Session& session, const ReleasePlan& plan,
                                        const std::optional<Write>& successor);
/// Its own, unless it is Herdlock that holds the application's lock.
std::shared_ptr<const Convention> conventionOfWaiters(const Session& session, const LockReport& lock);
/// For a lock that has just been removed. Gives what to add to the outcome's message, if it failed.
QString wakeWaiters(Session& session, const Convention& convention, std::string_view lock,
                    std::optional<std::uint32_t> database = std::nullopt);

/// The lock that a reading shows, or why there is none to release.
Planned<LockReport> lockIn(const LockReader::Reading& reading, const LockNames& names, std::string_view name);
/// Nothing if releasing it can be undone.
std::optional<QString> whyNotKept(const LockReport& lock);
/// Fails if `now` is another taking than `shown`, or may be.
Planned<void> checkSameInstance(const LockReport& shown, const LockReport& now);

} // namespace herdlock::ops
