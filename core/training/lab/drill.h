#pragma once

#include "monitor/session/session.h"
#include "training/servers/private_server.h"

#include <thread>

namespace herdlock::ops::lab {

/// How a drill has gone so far.
struct Debrief {
    [[nodiscard]] QString text() const;

    QString cause{};
    bool repaired = false;
    Millis took{};
    int failedRequests = 0;
    QStringList harmed{}; ///< The healthy locks that were released.
};

/// A private cache in which one lock is stuck among healthy ones, with customers who wait for its key.
class Drill {
public:
    enum class Incident { ClassicWithoutExpiry, CrashedHolder };

    /// `seed` picks the incident and its key.
    static Result<std::shared_ptr<Drill>> start(ServerKind backend, std::uint32_t seed);

    Drill() = default;
    Q_DISABLE_COPY_MOVE(Drill)
    ~Drill();

    /// For the trainee, with recipes and an audit log of its own.
    [[nodiscard]] const std::shared_ptr<Session>& session() const { return m_session; }
    /// Goes by what the customers get, and by the audit log.
    [[nodiscard]] Debrief review() const;

private:
    Result<void> plant(std::uint32_t seed);
    void shop(const std::stop_token& stop);
    void work(const std::string& key, Millis takes, const std::stop_token& stop) const;

    std::unique_ptr<PrivateServer> m_server;
    std::shared_ptr<Session> m_session;
    std::shared_ptr<Store> m_store;
    const std::shared_ptr<Clock> m_time = systemClock();
    Clock& m_clock = *m_time;
    Incident m_incident{};
    std::string m_victim;
    Instant m_started = m_clock.now();
    std::atomic<Instant> m_repairedAt = Instant::max();
    std::atomic<int> m_failedRequests = 0;
    std::vector<std::jthread> m_hosts;
};

} // namespace herdlock::ops::lab
