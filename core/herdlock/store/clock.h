#pragma once

#include "herdlock/store/duration.h"

#include <functional>
#include <memory>
#include <stop_token>

namespace herdlock {

using Instant = std::chrono::steady_clock::time_point;
using WallTime = std::chrono::sys_time<Millis>;

/// A thread. Destroying it fires its stop token and waits for it to end.
class Worker {
public:
    virtual ~Worker() = default;
};

/// Time as the protocol sees it, and with it all that decides what happens when. The guard blocks nowhere but
/// in a Store and here, so that a simulation can take the place of both. Thread-safe.
class Clock {
public:
    virtual ~Clock() = default;

    /// For decisions.
    [[nodiscard]] virtual Instant now() const = 0;
    /// For display and records.
    [[nodiscard]] virtual WallTime wallNow() const = 0;
    /// False if `stop` ended the sleep. A stop token is thus also how one thread wakes another.
    virtual bool sleepUntil(Instant wake, const std::stop_token& stop) = 0;
    /// A random number from 0 up to, but never, 1.
    virtual double chance();
    [[nodiscard]] virtual std::unique_ptr<Worker> start(std::function<void(const std::stop_token&)> work);

    bool sleepFor(Millis pause, const std::stop_token& stop) { return sleepUntil(now() + pause, stop); }
    [[nodiscard]] Millis since(Instant start) const { return std::chrono::floor<Millis>(now() - start); }
};

std::shared_ptr<Clock> systemClock();

} // namespace herdlock
