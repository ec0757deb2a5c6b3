#pragma once

#include "herdlock/backend.h"
#include "ops/audit/audit_log.h"
#include "ops/files/home.h"
#include "ops/locks/lock_tracker.h"
#include "ops/profiles/profile.h"

namespace herdlock::ops {

/// One operator's connection to one cache, and what the actions need with it. Thread-safe.
class Session {
public:
    struct Options {
        std::optional<Millis> expect{}; ///< The expected generation time of every lock.
        std::shared_ptr<Clock> clock = systemClock();
    };

    /// Contacts no server.
    static Result<std::shared_ptr<Session>> open(const Profile& profile, const Home& home,
                                                 const Options& options);

    Session(Profile profile, Backend backend, const Home& home, const Options& options);

    [[nodiscard]] const Profile& profile() const { return m_profile; }
    [[nodiscard]] const std::shared_ptr<Clock>& clock() const { return m_clock; }
    /// For actions only. On a read-only profile it refuses every write.
    [[nodiscard]] const std::shared_ptr<Store>& store() const { return m_backend.store; }
    [[nodiscard]] Inspector& inspector() const { return *m_backend.inspector; }
    [[nodiscard]] const AuditLog& audit() const { return m_audit; }
    /// The matching recipe's, or else the profile's. Does no I/O.
    [[nodiscard]] Millis refreshWindowOf(std::string_view key) const;
    RecipeBook& recipes() { return m_recipes; }
    LockTracker& locks() { return m_locks; }

private:
    Profile m_profile;
    Backend m_backend;
    std::shared_ptr<Clock> m_clock;
    AuditLog m_audit;
    RecipeBook m_recipes;
    LockTracker m_locks;
};

} // namespace herdlock::ops
