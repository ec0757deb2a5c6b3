#include "herdlock/guard/cost_table.h"

#include <algorithm>

namespace herdlock {
namespace {

std::uint32_t tagOf(std::string_view key) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>()(key));
}

} // namespace

void CostTable::record(std::string_view key, Millis took) {
    const auto millis = static_cast<std::uint32_t>(std::clamp<Millis::rep>(took.count(), 1, UINT32_MAX));
    const std::uint32_t tag = tagOf(key);
    m_slots.at(tag % m_slots.size()) = {tag, millis};
    // Too high a guess only refreshes sooner, so it rises at once and falls slowly.
    const std::uint32_t before = m_longestRecent;
    m_longestRecent = std::max(millis, before - before / 8);
}

std::optional<Millis> CostTable::estimate(std::string_view key) const {
    const std::uint32_t tag = tagOf(key);
    const Slot slot = m_slots.at(tag % m_slots.size());
    const std::uint32_t millis = slot.tag == tag && slot.millis != 0 ? slot.millis : m_longestRecent.load();
    return millis == 0 ? std::nullopt : std::optional(Millis(millis));
}

} // namespace herdlock
