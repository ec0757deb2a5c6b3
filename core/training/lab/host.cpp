#include "training/lab/host.h"

#include <utility>

namespace herdlock::ops::lab {

void Host::kill(Instant restart) {
    m_deadUntil = restart;
    Request running = Request::Running;
    m_request.compare_exchange_strong(running, Request::Killed);
    const std::scoped_lock lock(m_mutex);
    std::exchange(m_death, {}).request_stop();
}

std::stop_token Host::death() const {
    const std::scoped_lock lock(m_mutex);
    return m_death.get_token();
}

void Host::sitOutStall() const {
    if (const Instant until = m_stalledUntil; m_clock.now() < until) {
        m_clock.sleepUntil(until, m_over);
    }
}

bool Host::relay(std::string_view /*verb*/, std::string_view /*key*/, const std::function<void()>& deliver) {
    sitOutStall();
    if (isDead()) {
        return false;
    }
    deliver();
    return true;
}

} // namespace herdlock::ops::lab
