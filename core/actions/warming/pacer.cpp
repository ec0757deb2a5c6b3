#include "actions/warming/pacer.h"

#include <QObject>

#include <algorithm>

namespace herdlock::ops {

QString Pace::text() const {
    return perSecond ? QObject::tr("%1 at once, %2 a second.").arg(concurrency).arg(*perSecond)
                     : QObject::tr("%1 at once.").arg(concurrency);
}

std::optional<Instant> Pacer::nextStart() const {
    return m_running < allowed() ? std::optional(std::max(m_nextByRate, m_restUntil)) : std::nullopt;
}

Pacer::Round Pacer::start(Instant now) {
    ++m_running;
    if (m_pace.perSecond) {
        // From now rather than from the last slot, so that a pause is not made up for in a burst.
        m_nextByRate = now + std::chrono::ceil<Instant::duration>(1s / *m_pace.perSecond);
    }
    return m_round;
}

void Pacer::end() {
    --m_running;
}

void Pacer::succeed() {
    end();
    m_fruitlessRounds = 0;
    m_window = std::min<double>(m_window + (1 / m_window), m_pace.concurrency);
}

bool Pacer::backOff(Round round, Instant now, Millis retryAfter) {
    constexpr Millis firstRest = 250ms;
    constexpr unsigned mostRests = 7;
    end();
    const Millis rest = firstRest * (1U << m_fruitlessRounds);
    if (retryAfter > m_pace.longestRest ||
        (round == m_round && (m_fruitlessRounds == mostRests || rest > m_pace.longestRest))) {
        m_fruitlessRounds = 0;
        return false;
    }
    if (round == m_round) {
        ++m_round;
        m_window = std::max(std::min<double>(m_window, m_running + 1) / 2, 1.0);
        m_restUntil = std::max(m_restUntil, now + rest);
        ++m_fruitlessRounds;
    }
    m_restUntil = std::max(m_restUntil, now + retryAfter);
    return true;
}

} // namespace herdlock::ops
