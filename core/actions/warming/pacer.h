#pragma once

#include "herdlock/store/clock.h"

#include <QString>

#include <optional>

namespace herdlock::ops {

struct Pace {
    static constexpr unsigned mostAtOnce = 256;

    /// "4 at once, 50 a second."
    [[nodiscard]] QString text() const;

    unsigned concurrency = 4;
    std::optional<double> perSecond{};
    Millis longestRest = 5min; ///< Rather than rest for longer, a run gives its source up.
};

/// Decides when the next call may go to the origin. Told that it is overloaded, it rests, halves the number of
/// calls at once, and works its way back up. Not thread-safe.
class Pacer {
public:
    /// Calls that began between the same two back-offs. However many of them are refused, that is one signal.
    using Round = unsigned;

    explicit Pacer(const Pace& pace) : m_pace(pace), m_window(pace.concurrency) {}

    /// Nothing until a call ends.
    [[nodiscard]] std::optional<Instant> nextStart() const;
    [[nodiscard]] unsigned allowed() const { return static_cast<unsigned>(m_window); }
    [[nodiscard]] unsigned running() const { return m_running; }
    [[nodiscard]] Instant restsUntil() const { return m_restUntil; }

    Round start(Instant now);
    /// Each start ends in one of these three.
    void end();
    void succeed();
    /// False if waiting has not helped, or the origin asks for too long a pause.
    bool backOff(Round round, Instant now, Millis retryAfter);

private:
    Pace m_pace;
    double m_window;
    unsigned m_running = 0;
    Round m_round = 0;
    unsigned m_fruitlessRounds = 0;
    Instant m_nextByRate;
    Instant m_restUntil;
};

} // namespace herdlock::ops
