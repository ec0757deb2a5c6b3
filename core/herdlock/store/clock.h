#pragma once

#include "herdlock/store/duration.h"

#include <memory>
#include <stop_token>

namespace herdlock {

using Instant = std::chrono::steady_clock::time_point;
using WallTime = std::chrono::sys_time<Millis>;

/// Time as the protocol sees it. Decisions use now(); wallNow() is for display and records. Thread-safe.
class Clock {
public:
    virtual ~Clock() = default;

    [[nodiscard]] virtual Instant now() const = 0;
    [[nodiscard]] virtual WallTime wallNow() const = 0;
    /// False if `stop` ended the sleep.
    virtual bool sleepUntil(Instant wake, const std::stop_token& stop) = 0;

    bool sleepFor(Millis pause, const std::stop_token& stop) { return sleepUntil(now() + pause, stop); }
    [[nodiscard]] Millis since(Instant start) const { return std::chrono::floor<Millis>(now() - start); }
};

std::shared_ptr<Clock> systemClock();

} // namespace herdlock
