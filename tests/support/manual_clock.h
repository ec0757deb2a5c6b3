#pragma once

#include "herdlock/store/clock.h"

#include <condition_variable>
#include <future>
#include <mutex>
#include <set>

namespace herdlock::test {

/// Time that moves only when told to. It doubles as a latch: a test can wait until threads are asleep on it.
class ManualClock final : public Clock {
public:
    [[nodiscard]] Instant now() const override {
        const std::scoped_lock lock(m_mutex);
        return m_now;
    }

    [[nodiscard]] WallTime wallNow() const override {
        return m_wallStart + std::chrono::floor<Millis>(now() - m_start);
    }

    bool sleepUntil(Instant wake, const std::stop_token& stop) override {
        std::unique_lock lock(m_mutex);
        const auto alarm = m_alarms.insert(wake);
        m_changed.notify_all();
        m_changed.wait(lock, stop, [&] { return m_now >= wake; });
        m_alarms.erase(alarm);
        return !stop.stop_requested();
    }

    double chance() override { return 0.5; }

    void advance(Millis step) {
        const std::scoped_lock lock(m_mutex);
        m_now += step;
        m_changed.notify_all();
    }

    /// The threads that are asleep, with their time still to come.
    [[nodiscard]] std::ptrdiff_t sleepers() const {
        const std::scoped_lock lock(m_mutex);
        return std::distance(m_alarms.upper_bound(m_now), m_alarms.end());
    }

    /// Returns once this many threads are asleep.
    void awaitSleepers(std::ptrdiff_t count) {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock,
                       [&] { return std::distance(m_alarms.upper_bound(m_now), m_alarms.end()) >= count; });
    }

    /// Moves time on in steps until `future` is ready, and gives its result.
    template <class Future>
    auto runUntil(Future& future, Millis step = 50ms) {
        while (future.wait_for(1ms) != std::future_status::ready) {
            advance(step);
        }
        return future.get();
    }

private:
    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    const Instant m_start = Instant::clock::now();
    const WallTime m_wallStart = systemClock()->wallNow();
    Instant m_now = m_start;
    std::multiset<Instant> m_alarms;
};

} // namespace herdlock::test
