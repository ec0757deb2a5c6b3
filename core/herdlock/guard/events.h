#pragma once

#include "herdlock/store/error.h"

#include <chrono>
#include <cstdint>
#include <functional>
#include <string_view>

namespace herdlock {

/// Later releases may add events, so a switch over these needs a default.
enum class Event {
    Hit,       ///< A caller got a cached value without waiting.
    Waited,    ///< A caller got the value that another generated meanwhile.
    Generated, ///< A value was stored for a key that had none.
    Refreshed, ///< A value was stored in place of one that was due.
    TookOver,  ///< A waiter got the lock, because its holder left no value.
    Fenced,    ///< A generation lost its lease, and was not stored.
    Failed,    ///< A generation failed, or the server would not store it.
    Outage,    ///< A caller could not use the server.
};

/// Valid during the observer's call.
struct Observation {
    Event event = Event::Hit;
    std::string_view key{};
    std::chrono::milliseconds took{}; ///< The wait, or the generation.
    const Error* cause = nullptr;     ///< Where one is known.
};

/// Called on the thread where the event happens, by several at once. What it throws is dropped.
using Observer = std::function<void(const Observation&)>;

/// How often each Event has happened.
struct Counters {
    bool operator==(const Counters&) const = default;

    std::uint64_t hit = 0;
    std::uint64_t waited = 0;
    std::uint64_t generated = 0;
    std::uint64_t refreshed = 0;
    std::uint64_t tookOver = 0;
    std::uint64_t fenced = 0;
    std::uint64_t failed = 0;
    std::uint64_t outage = 0;
};

} // namespace herdlock
