#pragma once

#include "herdlock/store/clock.h"

#include <map>
#include <mutex>

namespace herdlock {

/// Keys whose generation failed in an outage, when there is no lock to say so. Thread-safe.
class BackOffs {
public:
    void begin(const std::string& key, const Error& cause, Instant now, Millis length) {
        const std::scoped_lock lock(m_mutex);
        if (m_keys.size() >= m_sweepAt) {
            std::erase_if(m_keys, [&](const auto& entry) { return entry.second.until <= now; });
            m_sweepAt = 2 * m_keys.size() + 64;
        }
        m_keys.insert_or_assign(key, BackOff{now + length, cause});
    }

    /// Fails as the key's generation did, until its back-off is over.
    Result<void> check(const std::string& key, Instant now) {
        const std::scoped_lock lock(m_mutex);
        const auto found = m_keys.find(key);
        return found != m_keys.end() && now < found->second.until ? tl::unexpected(found->second.cause)
                                                                  : Result<void>();
    }

private:
    struct BackOff {
        Instant until;
        Error cause;
    };

    std::mutex m_mutex;
    std::map<std::string, BackOff> m_keys;
    std::size_t m_sweepAt = 0;
};

} // namespace herdlock
