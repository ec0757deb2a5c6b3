#pragma once

#include "herdlock/store/duration.h"

#include <array>
#include <atomic>
#include <optional>

namespace herdlock {

/// How long generations have taken, in fixed memory: the cached value has no envelope to carry that.
/// Thread-safe.
class CostTable {
public:
    void record(std::string_view key, Millis took);
    /// This key's last generation, else the longest recent one of any key. Nothing before the first.
    [[nodiscard]] std::optional<Millis> estimate(std::string_view key) const;

private:
    struct alignas(8) Slot {
        std::uint32_t tag = 0;
        std::uint32_t millis = 0; ///< 0 while the slot is empty.
    };

    std::array<std::atomic<Slot>, 4096> m_slots{};
    std::atomic<std::uint32_t> m_longestRecent = 0;
};

} // namespace herdlock
