#include "monitor/locks/idle_times.h"

namespace herdlock::ops {

void IdleTimes::carryOver(LockReport& lock) {
    constexpr Millis keptFor = 2min;
    const LockIdentity& identity = lock.identity();
    if (!lock.head.idle || (!identity.stamp && identity.valueTells != LockIdentity::Value::Taking)) {
        return;
    }
    const std::scoped_lock guard(m_mutex);
    if (lock.seen >= m_nextPurge) {
        m_nextPurge = lock.seen + keptFor;
        std::erase_if(m_readings, [&](const auto& each) { return lock.seen - each.second.seen > keptFor; });
    }
    if (const auto earlier = m_readings.find(lock.name); earlier != m_readings.end() &&
                                                         earlier->second.digest == identity.digest &&
                                                         earlier->second.stamp == identity.stamp) {
        lock.head.idle = std::max(*lock.head.idle, earlier->second.idle);
    } else if (*lock.head.idle >= 10s) {
        m_readings[lock.name] = {identity.digest, identity.stamp, *lock.head.idle, lock.seen};
    }
}

} // namespace herdlock::ops
