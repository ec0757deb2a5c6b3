#include "herdlock/guard/turnstile.h"

#include <algorithm>

namespace herdlock {

Turnstile::Place::Place(Turnstile& turnstile, std::size_t cap) : m_turnstile(turnstile) {
    const std::thread::id thread = std::this_thread::get_id();
    const std::scoped_lock lock(turnstile.m_mutex);
    if (std::ranges::count(turnstile.m_inside, thread, &Entry::thread) > 0) {
        m_counts = false;
        m_admitted.request_stop();
        return;
    }
    m_entry = turnstile.m_queue.insert(turnstile.m_queue.end(), {thread, cap, m_admitted});
    turnstile.admit();
}

Turnstile::Place::~Place() {
    if (m_counts) {
        const std::scoped_lock lock(m_turnstile.m_mutex);
        (m_admitted.stop_requested() ? m_turnstile.m_inside : m_turnstile.m_queue).erase(m_entry);
        m_turnstile.admit();
    }
}

void Turnstile::admit() {
    while (!m_queue.empty() && m_inside.size() < m_queue.front().cap) {
        m_inside.splice(m_inside.end(), m_queue, m_queue.begin());
        m_inside.back().admitted.request_stop();
    }
}

} // namespace herdlock
