#pragma once

#include "monitor/alerts/alert.h"

#include <deque>

namespace herdlock::ops {

/// The alerts that wait to be posted, and when it is time to post which. It does no I/O. Not thread-safe.
class Outbox {
public:
    /// Past this, the oldest are dropped.
    static constexpr std::size_t capacity = 2000;

    /// Gives false if another was dropped for it.
    bool add(Alert alert, Instant now);
    /// Those for the next message. Empty until that is due.
    [[nodiscard]] std::vector<Alert> due(Instant now) const;
    void notePosted(const std::vector<Alert>& posted, Instant now);
    /// Gives the time until the next try.
    Millis noteFailure(std::vector<Alert> tried, Instant now);

    [[nodiscard]] const std::vector<Alert>& waiting() const { return m_waiting; }

private:
    std::vector<Alert> m_waiting;
    std::vector<Alert> m_failed; ///< They are tried again as the same message, so that its id stays true.
    Instant m_firstAdded;        ///< Since it was last empty.
    Instant m_lastAdded;
    Instant m_nextTry;
    Millis m_backOff{};
    std::deque<Instant> m_posts; ///< The latest few.
};

} // namespace herdlock::ops
