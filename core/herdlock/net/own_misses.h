#pragma once

#include "herdlock/store/clock.h"

#include <atomic>
#include <mutex>
#include <unordered_map>

namespace herdlock {

/// The keys that our own look-ups are about to miss on one node, so that a stream of its reads can leave those
/// out. Thread-safe.
class OwnMisses {
public:
    /// Nothing is kept unless somebody takes it.
    std::atomic<int> takers = 0;

    void expect(const std::string& key) {
        if (takers > 0) {
            const std::scoped_lock lock(m_mutex);
            const Instant now = Instant::clock::now();
            // A node may drop the line that would have taken one.
            if (now >= m_nextPurge) {
                m_nextPurge = now + 1s;
                std::erase_if(m_expected, [&](const auto& each) { return now - each.second > 2s; });
            }
            m_expected.emplace(key, now);
        }
    }

    /// False if none was expected.
    bool take(const std::string& key) {
        const std::scoped_lock lock(m_mutex);
        return !m_expected.extract(key).empty();
    }

private:
    std::mutex m_mutex;
    std::unordered_multimap<std::string, Instant> m_expected;
    Instant m_nextPurge;
};

} // namespace herdlock
