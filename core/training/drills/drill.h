#pragma once

#include "training/drills/incident.h"
#include "training/servers/private_server.h"

namespace herdlock::ops::lab {

/// How a drill has gone so far.
struct Debrief {
    [[nodiscard]] bool didHarm() const { return std::ranges::any_of(actions, &ActionCost::didHarm); }
    [[nodiscard]] bool isRight() const { return isSettled && !didHarm(); }
    /// "Right, in 48 s."
    [[nodiscard]] QString verdict() const;

    QString title{};
    Incident::Story story{};
    bool isSettled = false;
    Millis took{};
    QString toll{};
    std::vector<ActionCost> actions{}; ///< Each starts with what was done.
};

/// A private cache with one incident among healthy keys and locks.
class Drill {
public:
    /// `seed` picks the key that it is about. A full cache is always a Redis.
    static Result<std::shared_ptr<Drill>> start(IncidentKind kind, ServerKind backend, std::uint32_t seed);

    Drill() = default;
    Q_DISABLE_COPY_MOVE(Drill)
    ~Drill();

    /// For the trainee, with recipes and an audit log of its own.
    [[nodiscard]] const std::shared_ptr<Session>& session() const { return m_session; }
    [[nodiscard]] QString symptom() const { return m_incident->story().symptom; }
    /// Goes by what the application gets, and by the audit log.
    [[nodiscard]] Debrief review() const;

private:
    Result<void> begin(const Site& site);
    [[nodiscard]] ActionCost costOf(const AuditEntry& action) const;

    IncidentKind m_kind{};
    std::unique_ptr<PrivateServer> m_server;
    std::shared_ptr<Session> m_session;
    const std::shared_ptr<Clock> m_clock = systemClock();
    const Instant m_started = m_clock->now();
    std::unique_ptr<Incident> m_incident;
    std::vector<std::jthread> m_healthyHosts;
};

} // namespace herdlock::ops::lab
