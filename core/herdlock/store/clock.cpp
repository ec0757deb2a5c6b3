#include "herdlock/store/clock.h"

#include <condition_variable>
#include <mutex>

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

} // namespace

std::shared_ptr<Clock> systemClock() {
    return std::make_shared<SystemClock>();
}

} // namespace herdlock
