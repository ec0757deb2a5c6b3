#include "herdlock/guard/recent_ttls.h"

namespace herdlock {
namespace {

constexpr Millis trustedFor = 1ms;
constexpr int busyStreak = 16;

} // namespace

bool RecentTtls::showsFresh(std::string_view key, Window window, Instant now) {
    const std::size_t hash = std::hash<std::string_view>()(key);
    const std::scoped_lock lock(m_mutex);
    const Slot& slot = m_slots.at(hash % m_slots.size());
    return slot.hash == hash && slot.streak == busyStreak && now - slot.asked < trustedFor &&
           !isDue(slot.ttl ? Ttl(*slot.ttl - trustedFor) : Ttl(), window);
}

void RecentTtls::record(std::string_view key, Ttl ttl, Instant asked) {
    const std::size_t hash = std::hash<std::string_view>()(key);
    const std::scoped_lock lock(m_mutex);
    Slot& slot = m_slots.at(hash % m_slots.size());
    const bool goesOn = slot.hash == hash && asked - slot.asked < 2 * trustedFor;
    slot = {hash, asked, ttl, goesOn ? std::min(slot.streak + 1, busyStreak) : 1};
}

} // namespace herdlock
