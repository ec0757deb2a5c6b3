#include "diagnosis/activity/key_life.h"

#include <cmath>

namespace herdlock::ops {
namespace {

/// A key that is written more often is no cached value that is being refreshed.
constexpr Millis leastRefreshInterval = 2s;
/// After a longer absence, a burst is a visitor coming back rather than a herd that has waited for its origin.
constexpr Millis longestUnseenAbsence = 30s;
/// Within less, a look may only have come too early to count.
constexpr Millis shortestUnseenAbsence = 100ms;
constexpr std::uint8_t busyFrom = 4;

/// The callers of one stampede come back from the origin about as far apart as they went to it.
Millis longestPauseIn(const Burst& burst) {
    return burst.wasSeenMissing || burst.writes >= 3 ? std::clamp<Millis>(burst.missingFor(), 500ms, 5s)
                                                     : 300ms;
}

} // namespace

void KeyLife::note(const KeyEvent& event, Instant at, Instant flushed) {
    if (event.kind == KeyEvent::Kind::Touched) {
        noteChange(at, flushed);
    } else if (event.kind == KeyEvent::Kind::Missed) {
        noteMiss(at);
    } else {
        noteStore(event, at);
    }
    m_lastEvent = std::max(m_lastEvent, at);
}

void KeyLife::noteChange(Instant at, Instant flushed) {
    const Instant before = std::max(m_lastWrite, flushed);
    // A look that came just before may have seen this very write.
    const bool wasPresent = m_state == State::Present && at - m_stateSince > 20ms && flushed < m_stateSince;
    const bool wasMissing = m_state == State::Missing;
    // The look came too late for an absence, and saw the first of the writes after it.
    m_family->early -= std::exchange(m_wasEarly, false) && at - m_lastWrite < 300ms ? 1 : 0;
    m_mayBeEarly = wasPresent && at - m_lastWrite >= leastRefreshInterval;
    if (wasMissing) {
        beginBurst({.missingSince = m_stateSince, .wasSeenMissing = true, .firstWrite = at});
    } else if (m_burst && at - m_burst->lastWrite <= longestPauseIn(*m_burst)) {
        extendBurst(at, 0);
    } else if (!wasPresent && at - before >= shortestUnseenAbsence && at - before <= longestUnseenAbsence) {
        beginBurst({.missingSince = before, .firstWrite = at});
    } else {
        m_burst.reset();
    }
    const bool isSurelyWrite = wasMissing || (m_burst && m_burst->writes > 1);
    if (isSurelyWrite && m_burst && m_burst->writes == 2 && !m_marks.empty()) {
        m_marks.back().kind =
            m_marks.back().kind == KeyMark::Kind::Changed ? KeyMark::Kind::Written : m_marks.back().kind;
    }
    countWrite(isSurelyWrite ? KeyMark::Kind::Written : KeyMark::Kind::Changed, at);
    m_state = State::Unknown;
}

void KeyLife::notePresence(bool isPresent, Instant at) {
    const auto last = std::ranges::find_if(m_marks.rbegin(), m_marks.rend(), [](const KeyMark& each) {
        return each.kind == KeyMark::Kind::Changed || each.kind == KeyMark::Kind::Written;
    });
    if (last == m_marks.rend()) {
        return;
    }
    m_state = isPresent ? State::Present : State::Missing;
    m_stateSince = isPresent ? at : m_lastWrite;
    if (isPresent) {
        last->kind = KeyMark::Kind::Written;
        m_wasEarly = std::exchange(m_mayBeEarly, false);
        m_family->early += m_wasEarly ? 1 : 0;
        return;
    }
    // Its last change was no write after all.
    m_counts[0].writes -= std::min(m_counts[0].writes, 1U);
    m_family->writes -= std::min<std::size_t>(m_family->writes, 1);
    if (m_burst && m_burst->writes > 0) {
        --m_burst->writes;
        if (m_burst->writes == 0 && m_burst->wasSeenMissing) {
            --(m_burst->hadLock ? m_family->locked : m_family->unprotected);
            m_rebuildTime.reset();
        }
    }
    if (--last->count == 0) {
        *last = {KeyMark::Kind::Gone, 1, m_lastWrite, m_lastWrite};
    } else {
        mark(KeyMark::Kind::Gone, m_lastWrite);
    }
}

void KeyLife::noteMiss(Instant at) {
    ++m_counts[0].misses;
    ++m_family->misses;
    mark(KeyMark::Kind::Missed, at);
    // Each thread of the server has a log of its own, so a miss can be told after the write that ended it.
    if (m_burst && m_state == State::Present && at <= m_burst->firstWrite + 2ms) {
        m_burst->misses = m_burst->misses.value_or(0) + 1;
        return;
    }
    if (m_state != State::Missing || at - m_lastEvent > 1min) {
        m_state = State::Missing;
        m_stateSince = at;
        m_misses = 0;
    }
    ++m_misses;
}

void KeyLife::noteStore(const KeyEvent& event, Instant at) {
    const bool mayRebuild = event.kind != KeyEvent::Kind::Modified;
    // Whoever stores with `add` after a miss has been to the origin, even if another came back first.
    const bool isRefused = event.kind == KeyEvent::Kind::Refused;
    if (mayRebuild && m_state == State::Missing) {
        beginBurst({.missingSince = std::min(m_stateSince, at),
                    .wasSeenMissing = true,
                    .firstWrite = at,
                    .misses = m_misses});
        m_writers = {event.client, event.client};
    } else if (mayRebuild && m_burst && m_burst->writes < m_burst->misses && at - m_burst->lastWrite <= 10s) {
        extendBurst(at, event.client);
    } else if (isRefused) {
        return;
    } else if (event.kind == KeyEvent::Kind::Overwritten && m_state == State::Present &&
               at - m_lastWrite >= leastRefreshInterval) {
        ++m_family->early;
    }
    m_state = State::Present;
    countWrite(KeyMark::Kind::Written, at);
}

void KeyLife::countWrite(KeyMark::Kind kind, Instant at) {
    ++m_counts[0].writes;
    ++m_family->writes;
    const auto secondOf = [](Instant time) { return std::chrono::floor<std::chrono::seconds>(time); };
    const bool isInBurst =
        m_burst && m_burst->lastWrite >= at && (m_burst->wasSeenMissing || m_burst->writes > 1);
    // Only writes that follow each other closely: a refresh now and then leaves it a cached value.
    if (at - m_lastWrite >= leastRefreshInterval && m_busySeconds < busyFrom) {
        m_busySeconds = 0;
    } else if (!isInBurst && secondOf(at) != secondOf(m_lastWrite) && m_busySeconds < busyFrom) {
        ++m_busySeconds;
    }
    m_lastWrite = std::max(m_lastWrite, at);
    mark(kind, at);
}

void KeyLife::beginBurst(const Burst& burst) {
    const bool wasBusy = m_busySeconds >= busyFrom || (m_burst && m_burst->length() > 1min);
    Burst& begun = m_burst.emplace(burst);
    begun.lastWrite = begun.firstWrite;
    begun.writes = 1;
    begun.hadLock = m_lockSeen >= begun.missingSince - 1s;
    // On Redis, what follows a rebuild under a lock cannot be told from renewals of its expiry.
    m_isRebuilt = wasBusy || (begun.hadLock && !begun.misses) ? std::optional(false) : std::nullopt;
    m_countedDuplicates = 0;
    m_squaredPauses = 0;
    m_hasManyWriters = !begun.misses;
    if (begun.wasSeenMissing) {
        m_busySeconds = 0;
        m_rebuildTime = begun.missingFor();
        ++(begun.hadLock ? m_family->locked : m_family->unprotected);
    }
}

void KeyLife::extendBurst(Instant at, std::uint64_t client) {
    if (!m_burst) {
        return;
    }
    ++m_burst->writes;
    m_squaredPauses += std::pow(std::chrono::duration<double>(at - m_burst->lastWrite).count(), 2);
    m_burst->lastWrite = std::max(m_burst->lastWrite, at);
    m_hasHadBurst |= m_burst->writes >= 5;
    if (client != m_writers[0] && client != m_writers[1]) {
        m_hasManyWriters |= m_writers[0] != m_writers[1];
        m_writers[1] = client;
    }
    countDuplicates();
}

bool KeyLife::needsValue() const {
    if (!m_burst || m_isRebuilt) {
        return false;
    }
    // On Redis one caller's SET and EXPIRE are two changes.
    const std::size_t ifSeen = m_burst->misses ? 2 : 3;
    return m_burst->writes >= (m_burst->wasSeenMissing ? ifSeen : 10);
}

void KeyLife::noteIsRebuilt(bool isRebuilt) {
    m_family->holdsValues = isRebuilt || m_family->holdsValues.value_or(false);
    if (needsValue()) {
        m_isRebuilt = isRebuilt;
        countDuplicates();
    }
}

void KeyLife::countDuplicates() {
    if (m_burst && m_isRebuilt.value_or(false) && !isWrittenSteadily() && !isWrittenByTimer()) {
        const auto all = static_cast<std::uint32_t>(m_burst->writes - 1);
        const std::uint32_t more = all - std::min(std::exchange(m_countedDuplicates, all), all);
        m_counts[0].duplicates += more;
        m_family->duplicateRebuilds += more;
    }
}

bool KeyLife::isWrittenByTimer() const {
    if (!m_burst || m_burst->misses || m_burst->writes < 3) {
        return false;
    }
    const auto pauses = static_cast<double>(m_burst->writes - 1);
    const double mean =
        std::chrono::duration<double>(m_burst->lastWrite - m_burst->firstWrite).count() / pauses;
    return mean >= 0.05 && m_squaredPauses / pauses - mean * mean < std::pow(mean / 6, 2);
}

bool KeyLife::isStampede(Instant now) const {
    if (!m_burst || !m_isRebuilt.value_or(false) || !m_hasManyWriters || m_burst->writes < 5 ||
        isWrittenSteadily() || isWrittenByTimer()) {
        return false;
    }
    // Unless the misses were counted, a few writes that go on may be a key's ordinary life.
    return m_burst->misses || now - m_burst->lastWrite >= 400ms ||
           (m_burst->length() >= 1500ms && m_burst->writes >= 10);
}

void KeyLife::forgetState() {
    m_state = State::Unknown;
    m_burst.reset();
    m_lastWrite = {};
}

void KeyLife::markLock(KeyMark::Kind kind, Instant at) {
    const bool isTaken = kind == KeyMark::Kind::LockTaken;
    mark(std::exchange(m_isLocked, isTaken) && isTaken ? KeyMark::Kind::LockRewritten : kind, at);
}

void KeyLife::mark(KeyMark::Kind kind, Instant at) {
    constexpr std::size_t mostMarks = 24;
    if (!m_marks.empty() && m_marks.back().kind == kind && at - m_marks.back().last < 1s) {
        ++m_marks.back().count;
        m_marks.back().last = std::max(m_marks.back().last, at);
        return;
    }
    if (m_marks.size() == mostMarks) {
        m_marks.erase(m_marks.begin());
    }
    m_marks.push_back({kind, 1, at, at});
}

std::pair<std::size_t, std::size_t> KeyLife::rank() const {
    const auto& [now, before] = m_counts;
    return {now.duplicates + before.duplicates,
            std::size_t{now.writes} + before.writes + now.misses + before.misses};
}

KeyActivity KeyLife::activity(bool tellsMisses) const {
    const auto& [now, before] = m_counts;
    KeyActivity activity{.writes = now.writes + before.writes,
                         .misses = tellsMisses ? std::optional<std::size_t>(now.misses + before.misses)
                                               : std::nullopt,
                         .duplicateRebuilds = now.duplicates + before.duplicates,
                         .rebuildTime = m_rebuildTime,
                         .marks = m_marks};
    std::ranges::stable_sort(activity.marks, {}, &KeyMark::first);
    return activity;
}

} // namespace herdlock::ops
