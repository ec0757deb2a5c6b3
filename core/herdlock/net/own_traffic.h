#pragma once

#include "herdlock/net/own_misses.h"
#include "herdlock/store/node_stats.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <shared_mutex>

namespace herdlock {

/// What our own connections have added to one server's counters, so that a monitor can take it out again.
/// Thread-safe.
class OwnTraffic {
public:
    /// False until somebody has asked for a pause, so that an application's hits pay nothing for all this.
    [[nodiscard]] bool isWanted() const { return m_wanted.load(std::memory_order_relaxed); }

    /// To be held from sending look-ups until they have been counted.
    [[nodiscard]] std::shared_lock<std::shared_mutex> beginLookups() {
        const std::scoped_lock queue(m_queueMutex);
        return std::shared_lock(m_lookups);
    }

    /// While this is held no look-up is under way, so the server has counted exactly those that we have.
    [[nodiscard]] std::unique_lock<std::shared_mutex> pauseLookups() {
        m_wanted = true;
        const std::scoped_lock queue(m_queueMutex);
        return std::unique_lock(m_lookups);
    }

    void noteLookup(bool hit) { ++(hit ? hits : misses); }

    /// The time that we waited is the server's work, but for the way there and back, which the quickest
    /// exchange shows.
    void noteExchange(std::chrono::nanoseconds waited, std::size_t keys) {
        const auto quickest = std::min(m_quickest.load(), waited);
        m_quickest = quickest;
        noteWork(waited - quickest, keys);
    }

    /// For a wait that holds no round trip. Beyond what so many keys could take, the server was busy for
    /// somebody else.
    void noteWork(std::chrono::nanoseconds took, std::size_t keys) {
        constexpr std::chrono::nanoseconds eachExchange = 30us;
        constexpr std::chrono::nanoseconds mostForAKey = 4us;
        m_busy += (eachExchange + std::min(took, mostForAKey * static_cast<std::int64_t>(keys))).count();
    }

    void addTo(Load& load) const {
        load.commands += commands;
        load.notifications += notifications;
        load.busy = std::max(load.busy, std::chrono::nanoseconds(m_busy));
    }

    std::atomic<std::int64_t> commands = 0;
    std::atomic<std::int64_t> notifications = 0;
    std::atomic<std::int64_t> hits = 0;
    std::atomic<std::int64_t> misses = 0;
    OwnMisses expectedMisses;

private:
    std::atomic<bool> m_wanted = false;
    std::atomic<std::chrono::nanoseconds> m_quickest = std::chrono::nanoseconds::max();
    std::atomic<std::int64_t> m_busy = 0;
    std::mutex m_queueMutex; ///< Without it, look-ups that overlap could put off a pause for ever.
    std::shared_mutex m_lookups;
};

} // namespace herdlock
