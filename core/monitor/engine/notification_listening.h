#pragma once

#include "diagnosis/health/health_history.h"
#include "monitor/session/session.h"

#include <set>

namespace herdlock::ops {

/// For a Redis that refuses tracking. Listens to keyspace notifications for as long as that keeps to half of
/// the load limit. A server matches every write against every pattern that is listened for, so the cost grows
/// with the application's writes, even if no message is sent. Thread-safe.
class NotificationListening {
public:
    /// `session` must outlive it.
    explicit NotificationListening(Session& session);

    /// Blocks while it listens in these databases. Gives the time to rest before the next try.
    Millis run(const std::set<std::uint32_t>& databases, const std::stop_token& stop);
    /// Puts the present cost into the session's budget. False if run() has to be stopped.
    [[nodiscard]] bool account(const HealthHistory& history, double messagesPerSecond);
    /// Why locks that are shorter than a sweep may be missed. Nothing while the server tells of them.
    [[nodiscard]] std::optional<QString> whyNoEvents() const;

private:
    [[nodiscard]] std::optional<QString> whyNot(std::size_t patterns, double messagesPerSecond) const;
    [[nodiscard]] double shareOfCore(std::size_t patterns, double messagesPerSecond) const;

    Session& m_session;
    mutable std::mutex m_mutex;
    std::optional<double> m_changesPerSecond = 0; ///< Of the busiest node. Nothing if the server does not tell.
    std::size_t m_patterns = 0;                   ///< 0 unless it is listening.
    std::optional<QString> m_whyNoEvents;
    bool m_isShortOfConnections = false;
    bool m_wasTooCostly = false;
};

} // namespace herdlock::ops
