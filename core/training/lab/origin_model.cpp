#include "training/lab/origin_model.h"

#include <QScopeGuard>

namespace herdlock::ops::lab {

void OriginModel::advance() {
    const Instant now = m_clock.now();
    if (m_running > 0) {
        m_work += Latency(now - m_advanced) * std::min(1.0, static_cast<double>(m_setup.capacity) / m_running);
    }
    m_advanced = now;
}

Result<int> OriginModel::call(const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    advance();
    const int number = ++m_load.calls;
    m_load.recentPeak = std::max(m_load.recentPeak, ++m_running);
    m_load.peak = std::max(m_load.peak, m_running);
    const auto leave = qScopeGuard([this] { --m_running; });
    const Latency done = m_work + m_setup.originTime;
    const Instant deadline = m_advanced + m_setup.timeout;
    while (m_work < done) {
        if (stop.stop_requested() || m_advanced >= deadline) {
            return failure(ErrorCode::GeneratorFailed, QObject::tr("The origin did not answer in time."));
        }
        // Work never goes faster than time, so this never oversleeps, and nobody has to be woken.
        const Instant wake = std::min(m_advanced + std::chrono::ceil<Millis>(done - m_work), deadline);
        lock.unlock();
        m_clock.sleepUntil(wake, stop);
        lock.lock();
        advance();
    }
    return m_advanced < m_failingUntil
               ? failure(ErrorCode::GeneratorFailed, QObject::tr("The origin is failing."))
               : Result<int>(number);
}

void OriginModel::failUntil(Instant end) {
    const std::scoped_lock lock(m_mutex);
    m_failingUntil = end;
}

OriginModel::Load OriginModel::read() {
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_load, {m_load.calls, m_load.peak, m_running});
}

} // namespace herdlock::ops::lab
