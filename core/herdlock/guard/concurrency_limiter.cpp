#include "herdlock/guard/concurrency_limiter.h"

#include <algorithm>

namespace herdlock {

ConcurrencyLimiter::Permit::Permit(ConcurrencyLimiter& limiter, std::size_t cap) : m_limiter(limiter) {
    if (limiter.hasThisThread()) {
        m_counts = false;
        m_admitted.request_stop();
        return;
    }
    const std::scoped_lock lock(limiter.m_mutex);
    m_entry = limiter.m_queue.insert(limiter.m_queue.end(), {std::this_thread::get_id(), cap, m_admitted});
    limiter.admit();
}

ConcurrencyLimiter::Permit::~Permit() {
    if (m_counts) {
        const std::scoped_lock lock(m_limiter.m_mutex);
        (m_admitted.stop_requested() ? m_limiter.m_inside : m_limiter.m_queue).erase(m_entry);
        m_limiter.admit();
    }
}

void ConcurrencyLimiter::Permit::jumpQueue() {
    const std::scoped_lock lock(m_limiter.m_mutex);
    if (!m_admitted.stop_requested()) {
        m_limiter.admit(m_entry);
    }
}

bool ConcurrencyLimiter::hasThisThread() {
    const std::scoped_lock lock(m_mutex);
    return std::ranges::count(m_inside, std::this_thread::get_id(), &Entry::thread) > 0;
}

void ConcurrencyLimiter::admit() {
    while (!m_queue.empty() && m_inside.size() < m_queue.front().cap) {
        admit(m_queue.begin());
    }
}

void ConcurrencyLimiter::admit(std::list<Entry>::iterator entry) {
    m_inside.splice(m_inside.end(), m_queue, entry);
    entry->admitted.request_stop();
}

} // namespace herdlock
