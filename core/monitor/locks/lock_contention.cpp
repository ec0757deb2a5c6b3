#include "monitor/locks/lock_contention.h"

namespace herdlock::ops {
namespace {

/// A waiter tries again sooner than this.
constexpr Millis waitsFor = 5s;
constexpr std::size_t mostContended = 20'000;
constexpr std::size_t mostWaiters = 5000;

} // namespace

void LockContention::note(const KeyEvent& event, Instant at) {
    const std::scoped_lock lock(m_mutex);
    if (m_locks.size() >= mostContended) {
        // A release is not told, so most of these have long gone.
        std::erase_if(m_locks, [&](const auto& each) { return at - each.second.lastEvent > waitsFor; });
        if (m_locks.size() >= mostContended / 2) {
            m_locks.clear();
            m_hearingSince = m_hearingSince ? std::optional(at) : std::nullopt;
        }
    }
    Contended& contended = m_locks[event.key];
    if (event.kind == KeyEvent::Kind::Created || event.kind == KeyEvent::Kind::Overwritten) {
        contended.holder = displayText(event.address);
        contended.refused.erase(event.client);
    } else if (event.kind == KeyEvent::Kind::Left) {
        contended.refused.erase(event.client);
    }
    if (at - contended.lastEvent > waitsFor || contended.refused.size() >= mostWaiters) {
        std::erase_if(contended.refused, [&](const auto& each) { return at - each.second.last > waitsFor; });
    }
    if (event.kind == KeyEvent::Kind::Refused && contended.refused.size() < mostWaiters) {
        const auto [refusal, isFirst] = contended.refused.try_emplace(event.client);
        refusal->second = {at, !isFirst};
    }
    contended.lastEvent = at;
}

void LockContention::restart(std::optional<Instant> hearingSince) {
    const std::scoped_lock lock(m_mutex);
    m_hearingSince = hearingSince;
    m_locks.clear();
}

void LockContention::addTo(LockReport& lock) const {
    const std::scoped_lock guard(m_mutex);
    std::size_t waiters = 0;
    if (const auto contended = m_locks.find(lock.name); contended != m_locks.end()) {
        waiters =
            static_cast<std::size_t>(std::ranges::count_if(contended->second.refused, [&](const auto& each) {
                // One try at the lock of a job is how a second run is skipped.
                return lock.seen - each.second.last <= waitsFor &&
                       (each.second.isRepeated || lock.identity().kind == LockKind::Rebuild);
            }));
        if (!lock.identity().holder && !contended->second.holder.isEmpty()) {
            lock.evidence.identity.holder = contended->second.holder;
        }
    }
    if (waiters > 0 || (m_hearingSince && lock.seen - *m_hearingSince >= 1s)) {
        lock.evidence.waiters = waiters;
    }
}

} // namespace herdlock::ops
