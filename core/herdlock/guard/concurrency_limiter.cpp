#include "herdlock/guard/concurrency_limiter.h"

#include <algorithm>

namespace herdlock {

Turnstile::Place::Place(Turnstile& turnstile, std::size_t cap) : m_turnstile(turnstile) {
    if (turnstile.hasThisThread()) {
        m_counts = false;
        m_admitted.request_stop();
        return;
    }
    const std::scoped_lock lock(turnstile.m_mutex);
    m_entry = turnstile.m_queue.insert(turnstile.m_queue.end(), {std::this_thread::get_id(), cap, m_admitted});
    turnstile.admit();
}

Turnstile::Place::~Place() {
    if (m_counts) {
        const std::scoped_lock lock(m_turnstile.m_mutex);
        (m_admitted.stop_requested() ? m_turnstile.m_inside : m_turnstile.m_queue).erase(m_entry);
        m_turnstile.admit();
    }
}

void Turnstile::Place::jumpQueue() {
    const std::scoped_lock lock(m_turnstile.m_mutex);
    if (!m_admitted.stop_requested()) {
        m_turnstile.admit(m_entry);
    }
}

bool Turnstile::hasThisThread() {
    const std::scoped_lock lock(m_mutex);
    return std::ranges::count(m_inside, std::this_thread::get_id(), &Entry::thread) > 0;
}

void Turnstile::admit() {
    while (!m_queue.empty() && m_inside.size() < m_queue.front().cap) {
        admit(m_queue.begin());
    }
}

void Turnstile::admit(std::list<Entry>::iterator entry) {
    m_inside.splice(m_inside.end(), m_queue, entry);
    entry->admitted.request_stop();
}

} // namespace herdlock
