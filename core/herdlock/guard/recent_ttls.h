#pragma once

#include "herdlock/guard/strategy.h"
#include "herdlock/store/clock.h"

#include <array>
#include <mutex>

namespace herdlock {

/// Spares a very busy key from asking for its TTL at every hit, in fixed memory. Thread-safe.
///
/// Another client may shorten a TTL at any moment. So an answer counts for one millisecond, which is the unit
/// of the TTL itself, and only while the key is hit so often that another hit is about to ask again.
class RecentTtls {
public:
    /// True if the key is known not to be due. `window` is this call's.
    [[nodiscard]] bool showsFresh(std::string_view key, Window window, Instant now);
    /// `asked` is a moment before the request was sent.
    void record(std::string_view key, Ttl ttl, Instant asked);

private:
    struct Slot {
        std::size_t hash = 0;
        Instant asked{};
        Ttl ttl{};
        int streak = 0; ///< Answers in a row, each hard on the one before.
    };

    std::mutex m_mutex;
    std::array<Slot, 256> m_slots{};
};

} // namespace herdlock
