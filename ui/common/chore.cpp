#include "ui/common/chore.h"

namespace herdlock::ui {

Chore::Chore(const ops::Session& session, Part part) : m_session(session), m_part(part) {
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout(this, &Chore::check);
}

void Chore::begin() {
    m_timer.stop();
    m_changed = Instant::clock::now();
    m_busyBefore = m_session.inspector().load().busy;
}

void Chore::end(Millis least) {
    // Other work that overlapped is charged too, but never more than the time that this took.
    const Instant began = std::exchange(m_changed, Instant::clock::now());
    m_cost = std::min(m_session.inspector().load().busy - m_busyBefore, m_changed - began);
    m_least = least;
    check();
}

Millis Chore::rest() const {
    const double share = m_session.loadLimit * static_cast<int>(m_part) / 100;
    return std::max(std::chrono::ceil<Millis>(m_cost / share), m_least);
}

// In steps, so that a new limit takes effect in the middle of a long rest.
void Chore::check() {
    const auto left = std::chrono::ceil<Millis>(m_changed + rest() - Instant::clock::now());
    left > 0ms ? m_timer.start(std::min<Millis>(left, 1s)) : emit due();
}

} // namespace herdlock::ui
