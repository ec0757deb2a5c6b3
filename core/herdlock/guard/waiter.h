#pragma once

#include "herdlock/guard/subject.h"

namespace herdlock {

/// All the waiting of one fetch, under its one limit.
class Waiter {
public:
    struct Found {
        std::optional<Value> value{}; ///< Nothing if the lock went and left none.
        Ticket asOf = 0;              ///< Drawn just before the value was read.
    };

    Waiter(const Subject& subject, const std::stop_token& cancel) : m_subject(subject), m_cancel(cancel) {}

    /// Waits while another client holds the key's lock.
    Result<Found> awaitHolder();
    /// Waits for something in this process. `obstacle` continues the sentence "..., and".
    Result<void> await(const std::stop_token& event, const std::string& obstacle);

    [[nodiscard]] bool hasWaited() const { return m_hasWaited; }
    [[nodiscard]] Millis elapsed() const { return m_subject.clock().since(m_started); }
    [[nodiscard]] bool isOver() const { return elapsed() >= m_subject.policy().waitLimit; }

private:
    struct SeenLock {
        std::string obstacle{};
        /// How long to sleep if a message will end the sleep. Nothing if the holder sends none.
        std::optional<Millis> quiet{};
    };

    Result<void> startListening();
    /// Nothing if the lock has gone.
    Result<std::optional<SeenLock>> lookAtLock();
    /// The lock has gone. `last` is empty if it was never seen.
    Result<Found> peekAfter(const SeenLock& last);
    /// The lock could not be taken, yet was gone at the first look.
    Result<void> noteEscape();
    Result<Found> peek();
    /// Says why the wait cannot go on.
    [[nodiscard]] Result<void> checkPatience(const std::string& obstacle) const;
    /// Ends early on `event`, and never runs past the limit.
    Result<void> sleep(Millis pause, const std::stop_token& event);

    const Subject& m_subject;
    const std::stop_token& m_cancel;
    Instant m_started = m_subject.clock().now();
    bool m_hasWaited = false;
    bool m_lockEscaped = false;
    std::unique_ptr<Listener> m_listener;
};

} // namespace herdlock
