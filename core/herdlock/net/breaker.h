#pragma once

#include "herdlock/store/clock.h"

#include <optional>

namespace herdlock {

/// Spares callers the timeout of a server that has stopped answering: they fail at once, but for one probe now
/// and then. A refused connection costs nothing, so only timeouts count. Not thread-safe.
class Breaker {
public:
    /// Lets a call that would end by `deadline` through, or gives the error that it would probably meet.
    Result<void> admit(Instant now, Instant deadline) {
        if (m_timeouts < timeoutsToTrip) {
            return {};
        }
        if (now < m_nextProbe) {
            return tl::unexpected(m_lastError);
        }
        m_nextProbe = deadline + rest;
        return {};
    }

    void noteTimeout(Instant now, const Error& error) {
        m_timeouts = std::min(m_timeouts + 1, timeoutsToTrip);
        m_nextProbe = now + rest;
        m_lastError = error;
    }

    void noteAnswer() { m_timeouts = 0; }

private:
    /// After one lost reply, the protocol has to be able to ask what happened.
    static constexpr int timeoutsToTrip = 2;
    static constexpr Millis rest = 1s;

    int m_timeouts = 0;
    Instant m_nextProbe;
    Error m_lastError{};
};

} // namespace herdlock
