#include "herdlock/store/clock.h"

#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>

namespace herdlock {
namespace {

class SystemClock final : public Clock {
public:
    [[nodiscard]] Instant now() const override { return std::chrono::steady_clock::now(); }

    [[nodiscard]] WallTime wallNow() const override {
        return std::chrono::floor<Millis>(std::chrono::system_clock::now());
    }

    bool sleepUntil(Instant wake, const std::stop_token& stop) override {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_until(lock, stop, wake, [] { return false; });
        return !stop.stop_requested();
    }
};

class Thread final : public Worker {
public:
    explicit Thread(std::function<void(const std::stop_token&)> work) : m_thread(std::move(work)) {}
    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;

    ~Thread() override {
        // A background generator may hold the last copy of the guard that owns its thread.
        if (m_thread.get_id() == std::this_thread::get_id()) {
            m_thread.detach();
        }
    }

private:
    std::jthread m_thread;
};

} // namespace

double Clock::chance() {
    static thread_local std::minstd_rand engine(std::random_device{}());
    return std::generate_canonical<double, 30>(engine);
}

std::unique_ptr<Worker> Clock::start(std::function<void(const std::stop_token&)> work) {
    return std::make_unique<Thread>(std::move(work));
}

std::shared_ptr<Clock> systemClock() {
    return std::make_shared<SystemClock>();
}

} // namespace herdlock
