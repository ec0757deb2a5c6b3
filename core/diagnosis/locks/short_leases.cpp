#include "diagnosis/locks/short_leases.h"

namespace herdlock::ops {

void ShortLeases::noteExpiry(const LockReport& last) {
    // Our own lease is renewed, so it runs out only when its holder has died.
    const bool wasAtWork = last.judgement.blocking && !last.identity().token && !last.evidence.valueRefreshed;
    const auto isSame = [&](const Awaited& each) { return each.last.name == last.name; };
    if (wasAtWork && m_awaited.size() < capacity && std::ranges::none_of(m_awaited, isSame)) {
        m_awaited.push_back({last});
    }
}

const std::vector<ShortLease>&
ShortLeases::update(Instant now, const std::function<std::optional<bool>(const LockReport&)>& isMissing) {
    std::erase_if(m_found, [&](const ShortLease& each) { return now - each.seen > 15min; });
    for (Awaited& awaited : std::exchange(m_awaited, {})) {
        const LockReport& last = awaited.last;
        const auto missing = isMissing(last);
        if (missing == true && now - last.seen < 5min) {
            awaited.outlivedLock = true;
            m_awaited.push_back(std::move(awaited));
        } else if (missing == false && awaited.outlivedLock) {
            std::erase_if(m_found, [&](const ShortLease& each) { return each.lock == last.title; });
            if (m_found.size() < capacity) {
                m_found.push_back({last.title, last.fullLease,
                                   last.evidence.age() + std::chrono::floor<Millis>(now - last.seen), now});
            }
        }
    }
    return m_found;
}

} // namespace herdlock::ops
