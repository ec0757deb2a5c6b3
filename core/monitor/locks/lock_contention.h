#pragma once

#include "diagnosis/locks/lock_report.h"
#include "herdlock/store/key_stream.h"

#include <mutex>
#include <unordered_map>

namespace herdlock::ops {

/// Which connection took each lock on a memcached, and which have failed to. Thread-safe.
class LockContention {
public:
    void note(const KeyEvent& event, Instant at);
    /// All that was heard before is void. With nothing, no more is being heard.
    void restart(std::optional<Instant> hearingSince);
    /// Adds its waiters, and its holder unless its value names one.
    void addTo(LockReport& lock) const;

private:
    struct Refusal {
        Instant last{};
        bool isRepeated = false;
    };
    struct Contended {
        QString holder{};
        std::unordered_map<std::uint64_t, Refusal> refused{}; ///< By client.
        Instant lastEvent{};
    };

    mutable std::mutex m_mutex;
    std::optional<Instant> m_hearingSince;
    std::unordered_map<std::string, Contended> m_locks;
};

} // namespace herdlock::ops
