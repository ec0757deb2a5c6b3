#include "diagnosis/locks/instance_record.h"

namespace herdlock::ops {
namespace {

std::optional<Instant> expiryOf(const LockReport& lock) {
    return lock.evidence.ttl ? std::optional(lock.seen + *lock.evidence.ttl) : std::nullopt;
}

/// It bounds only the age. While Redis saves, a renewal leaves the idle time running.
std::chrono::seconds idleTimeOf(const LockReport& lock) {
    // The servers count in whole seconds, on a clock that lags.
    constexpr auto slack = 2s;
    const auto idle = lock.head.idle.value_or(0s);
    return idle >= 10s && idle < longestDuration ? idle - slack : 0s;
}

Millis slackOf(const LockReport& lock, const InstanceRecord::Look& look) {
    return look.uncertainty + lock.evidence.tick + 100ms;
}

} // namespace

InstanceRecord::InstanceRecord(const LockReport& first, bool changedHands)
    : m_anchor(first.seen),
      m_wallAnchor(first.evidence.now),
      m_digest(first.identity().digest),
      m_stamp(first.identity().stamp),
      m_firstSeen(first.seen - (changedHands ? 0s : idleTimeOf(first))),
      m_expiry(expiryOf(first)),
      m_changedHands(changedHands),
      m_isNew(true) {}

InstanceRecord::InstanceRecord(const FirstSeen& earlier, const LockReport& next)
    : m_anchor(next.seen),
      m_wallAnchor(next.evidence.now),
      m_digest(earlier.digest),
      m_stamp(earlier.stamp),
      m_renewalInterval(earlier.renewalInterval),
      m_hasGaps(earlier.hasGaps),
      m_changedHands(earlier.changedHands),
      m_isValueReused(earlier.isValueReused),
      m_valueRefreshed(earlier.valueRefreshed),
      m_isResumed(true) {
    const auto instantOf = [this](WallTime time, Millis latest) {
        return m_anchor + std::clamp(time - m_wallAnchor, -longestDuration, latest);
    };
    m_firstSeen = instantOf(earlier.firstSeen, 0ms);
    if (earlier.unchangedSince) {
        m_unchangedSince = instantOf(*earlier.unchangedSince, 0ms);
    }
    if (earlier.expiry) {
        m_expiry = instantOf(*earlier.expiry, std::chrono::years(100));
    }
}

FirstSeen InstanceRecord::firstSeenRecord() const {
    const auto wallOf = [this](Instant time) {
        return m_wallAnchor + std::chrono::floor<Millis>(time - m_anchor);
    };
    return {.digest = m_digest,
            .stamp = m_stamp,
            .firstSeen = wallOf(m_firstSeen),
            .unchangedSince = m_unchangedSince ? std::optional(wallOf(*m_unchangedSince)) : std::nullopt,
            .expiry = m_expiry ? std::optional(wallOf(*m_expiry)) : std::nullopt,
            .renewalInterval = m_renewalInterval,
            .hasGaps = m_hasGaps,
            .changedHands = m_changedHands,
            .isValueReused = m_isValueReused,
            .valueRefreshed = m_valueRefreshed};
}

InstanceRecord::Finds InstanceRecord::update(LockReport& lock, const Look& look) {
    Evidence& evidence = lock.evidence;
    const Finds finds = compare(lock, look);
    // The two clocks part while the machine is suspended.
    if (std::chrono::abs((evidence.now - m_wallAnchor) - (lock.seen - m_anchor)) > 1s) {
        m_anchor = lock.seen;
        m_wallAnchor = evidence.now;
    }
    noteValue(lock, slackOf(lock, look));
    m_longestTtl = std::max(m_longestTtl, evidence.ttl.value_or(0ms));

    const auto since = [&](Instant start) { return std::chrono::floor<Millis>(lock.seen - start); };
    evidence.present = since(m_firstSeen);
    evidence.hasGaps = m_hasGaps;
    evidence.unchanged = m_unchangedSince ? std::optional(since(*m_unchangedSince)) : std::nullopt;
    evidence.renewalInterval = m_renewalInterval;
    evidence.changedHands = m_changedHands;
    evidence.isValueReused = m_isValueReused;
    evidence.valueRefreshed = m_valueRefreshed;
    lock.fullLease = evidence.identity.token ? evidence.identity.token->lease : m_longestTtl;
    lock.judgement = judge(evidence);
    mark({lock.seen, lock.verdict(), evidence.value.state});
    lock.timeline = m_timeline;
    return finds;
}

InstanceRecord::Finds InstanceRecord::compare(const LockReport& lock, const Look& look) {
    const LockIdentity& identity = lock.identity();
    const auto expiry = expiryOf(lock);
    const Millis moved = expiry && m_expiry ? std::chrono::ceil<Millis>(*expiry - *m_expiry) : 0ms;
    const bool hasSameStamp = identity.stamp && identity.stamp == m_stamp;
    const bool hasSameValue = identity.digest == m_digest || hasSameStamp;
    // Without a stamp, a shorter lease is the only sign of another taking.
    const Millis change = identity.stamp ? moved : std::chrono::abs(moved);
    const Write write = writeSince(lock, look, change > slackOf(lock, look));
    // A constant that is written again may be anybody's, and a lock without expiry needs no renewal.
    const bool mayBeRenewal = (lock.evidence.ttl || lock.evidence.hidesTtl) &&
                              (identity.valueTells != LockIdentity::Value::Constant || hasSameStamp);

    Finds finds = Finds::Same;
    if (!hasSameValue || (write == Write::Seen && !mayBeRenewal)) {
        *this = InstanceRecord(lock, true);
        m_isValueReused = hasSameValue;
        finds = Finds::Another;
    } else if (write == Write::Seen) {
        const auto quiet = std::chrono::ceil<Millis>(lock.seen - m_unchangedSince.value_or(lock.seen));
        // The time between two runs shows how seldom we look, not how seldom it is renewed.
        const Millis longest = m_isResumed ? 1min : Millis::max();
        m_renewalInterval =
            std::max(m_renewalInterval.value_or(0ms), std::min(std::max(moved, quiet), longest));
        m_unchangedSince.reset();
    } else if (write == Write::Unknown && !m_isNew) {
        m_hasGaps = true;
        m_unchangedSince.reset();
        finds = identity.hasToken ? Finds::Same : Finds::PerhapsAnother;
    }
    m_isNew = m_isResumed = false;
    m_digest = identity.digest;
    m_stamp = identity.stamp;
    // Small moves are left to add up.
    if (write == Write::Seen || moved < -slackOf(lock, look)) {
        m_expiry = expiry;
    }
    const bool wouldNoticeWrite = identity.stamp || expiry || look.watched != Watched::No ||
                                  (identity.valueTells == LockIdentity::Value::Taking && !m_isValueReused);
    if (!m_unchangedSince && wouldNoticeWrite) {
        m_unchangedSince = lock.seen;
    }
    return finds;
}

InstanceRecord::Write InstanceRecord::writeSince(const LockReport& lock, const Look& look,
                                                 bool expiryMoved) const {
    const LockIdentity& identity = lock.identity();
    if (identity.stamp && m_stamp) {
        return identity.stamp != m_stamp || (expiryMoved && !look.stampIsExpiry) ? Write::Seen : Write::None;
    }
    if (lock.evidence.ttl || m_expiry) {
        return expiryMoved || !lock.evidence.ttl || !m_expiry ? Write::Seen : Write::None;
    }
    if (look.watched == Watched::Written) {
        return Write::Seen;
    }
    const bool tokenVouches = identity.valueTells == LockIdentity::Value::Taking && !m_isValueReused;
    return look.watched == Watched::Unwritten || tokenVouches ? Write::None : Write::Unknown;
}

void InstanceRecord::noteValue(const LockReport& lock, Millis slack) {
    const GuardedValue& value = lock.evidence.value;
    if (value.state == GuardedValue::State::Missing) {
        m_valueExpiry = Instant::min();
    } else if (value.state == GuardedValue::State::Present) {
        const Instant expiry = value.ttl ? lock.seen + *value.ttl : Instant::max();
        const auto before = std::exchange(m_valueExpiry, expiry);
        m_valueRefreshed |= before && expiry > *before && expiry - slack > *before;
    }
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
