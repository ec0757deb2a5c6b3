#pragma once

#include "actions/audit/audit_log.h"
#include "actions/audit/outcome.h"
#include "actions/audit/released_keys.h"
#include "monitor/session/session.h"

namespace herdlock::ops {

inline AuditLog auditLogOf(const Session& session) {
    return AuditLog(session.home().auditLog());
}

inline ReleasedKeys releasedKeysOf(const Session& session) {
    return ReleasedKeys(session.home().releasedKeys());
}

/// What the operator adds to a plan by going ahead with it.
struct Approval {
    QString reason{};
    QString typedName{}; ///< See Profile::nameToConfirm().
};

/// A removal finds its key on any node of a pool. A write has to go where the application will look.
enum class Change { Write, Removal };

struct Intent {
    QString action;
    std::string target;
    QString detail;
    Change change = Change::Write;
};

/// Refuses a read-only profile. Plans call it too, so that nobody is asked to confirm in vain.
Planned<void> checkWritable(const Profile& profile);
/// Also refuses a replica, and a pool whose keys are not where the URL says. It may ask the server.
Planned<void> checkWritable(const Session& session, Change change = Change::Write);
/// Refuses a lock's name as a key: writing it as a value would get round its verdict and its instance.
Planned<void> checkNotALock(const LockNames& names, std::string_view key);
/// Also refuses a session, which is no cached copy of anything, and a key whose lock would be written over
/// data.
Planned<void> checkRebuildable(const LockNames& names, std::string_view key);
/// As checkNotALock(), for a name that only its value makes a lock, which takes a look at the server.
Planned<void> checkNotAnotherLock(Session& session, const std::string& key);
Planned<void> checkApproval(const Profile& profile, const Approval& approval);

/// The one door for operator writes: checks the profile's rules, logs the intent, acts, logs the outcome.
/// Session ids are masked in both. If the intent cannot be logged, `act` is not called.
Outcome auditedWrite(const Session& session, const Intent& intent, const Approval& approval,
                     const std::function<Outcome(qint64 auditId)>& act);

} // namespace herdlock::ops
