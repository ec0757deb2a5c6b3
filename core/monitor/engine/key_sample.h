#pragma once

#include "catalog/keys/key_table.h"

#include <unordered_map>

namespace herdlock::ops {

/// An even share of the keys that a sweep passes, in bounded memory: all of them while they are few. Asking
/// Redis for millions of TTLs would cost more than the sweep, and bury the application's hits under ours.
class KeySample {
public:
    static constexpr std::size_t mostKeys = 50'000;

    void offer(std::string_view key, const KeyFacts& facts, Instant now);
    /// With the TTLs, which are asked for where the sweep did not give them.
    Result<KeyTable> complete(Inspector& inspector, const Clock& clock, const std::stop_token& stop) const;
    /// How many keys each one stands for.
    [[nodiscard]] std::size_t weight() const { return m_weight; }

private:
    [[nodiscard]] bool picks(std::string_view key) const {
        return std::hash<std::string_view>()(key) % m_weight == 0;
    }

    std::unordered_map<std::string, KeyRow> m_rows;
    std::size_t m_weight = 1;
};

} // namespace herdlock::ops
