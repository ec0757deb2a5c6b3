#include "ops/locks/instance_record.h"

namespace herdlock::ops {

void InstanceRecord::update(LockReport& look, WallTime wallNow, Millis blur) {
    Evidence& evidence = look.evidence;
    const Instant now = look.seen;
    const Millis slack = blur + evidence.tick + 100ms;
    const auto movedOn = [&](std::optional<Instant>& known, Instant expiry) {
        const auto before = std::exchange(known, expiry);
        return before && expiry > *before && expiry - slack > *before;
    };

    if (evidence.ttl) {
        m_longestTtl = std::max(m_longestTtl, *evidence.ttl);
        m_renewed = movedOn(m_lockExpiry, now + *evidence.ttl) ? now : m_renewed;
    }
    if (std::exchange(m_stamp, evidence.stamp) != evidence.stamp) {
        m_stamped = now;
    }
    evidence.unchanged = std::chrono::floor<Millis>(now - m_stamped.value_or(now));
    if (evidence.value.state == GuardedValue::State::Missing) {
        m_valueExpiry = Instant::min();
    } else if (evidence.value.state == GuardedValue::State::Present) {
        m_valueRefreshed |=
            movedOn(m_valueExpiry, evidence.value.ttl ? now + *evidence.value.ttl : Instant::max());
    }

    const auto& token = evidence.identity.token;
    const auto watched = std::chrono::floor<Millis>(now - m_firstSeen);
    evidence.watched = evidence.identity.instance || look.pin ? std::optional(watched) : std::nullopt;
    evidence.age =
        token ? std::clamp(wallNow - token->acquired, watched, std::max(watched, longestDuration)) : watched;
    evidence.renewing = evidence.ttl && m_renewed && now - *m_renewed < m_longestTtl;
    evidence.valueRefreshed = m_valueRefreshed;
    look.fullLease = token ? token->lease : m_longestTtl;
    look.judgement = judge(evidence);
    mark({now, look.verdict(), evidence.value.state});
    look.timeline = m_timeline;
}

void InstanceRecord::mark(const TimelineMark& now) {
    constexpr std::size_t mostMarks = 64;
    if (!m_timeline.empty() && m_timeline.back().verdict == now.verdict &&
        m_timeline.back().value == now.value) {
        return;
    }
    if (m_timeline.size() == mostMarks) {
        m_timeline.erase(m_timeline.begin());
    }
    m_timeline.push_back(now);
}

} // namespace herdlock::ops
