#include "monitor/engine/activity_stream.h"

#include "catalog/conventions/lock_clues.h"
#include "diagnosis/activity/rebuild_clues.h"

namespace herdlock::ops {
namespace {

constexpr Millis betweenLooks = 25ms;
constexpr double looksPerSecond = 500;
constexpr double mostLooksAtOnce = 200;
/// Between two looks, so about 4,000 a second.
constexpr std::size_t mostLocksHeard = 100;

std::optional<std::string> keyGuardedBy(const LockNames& names, const std::string& lock) {
    const Convention* convention = names.firstNaming(lock);
    const auto parts = convention != nullptr ? names.partsOf(*convention, lock) : std::nullopt;
    const auto key = parts ? convention->keyOf(*parts) : std::nullopt;
    return key ? key : names.keyOf(lock);
}

} // namespace

ActivityStream::ActivityStream(Session& session) : m_session(session) {}

ActivityStream::Taken ActivityStream::take(const KeyEvents& batch, const Scope& scope) {
    const Instant now = m_clock.now();
    Taken taken;
    const bool hasFlush = std::ranges::count(batch.events, KeyEvent::Kind::Flushed, &KeyEvent::kind) > 0;
    if (batch.followsBreak) {
        m_log.noteBreak();
    }
    if (batch.followsBreak || hasFlush || m_hasDroppedLocks) {
        taken.wantsSweep = std::exchange(m_hasDroppedLocks, false);
        tellTrackers(scope, batch.gaps.empty() ? std::optional(now) : std::nullopt);
    }
    m_heardFor += now - std::exchange(m_lastBatch, now).value_or(now);

    const LockNames names = m_session.lockNames();
    const auto skew = now - Instant::clock::now();
    for (const KeyEvent& event : batch.events) {
        takeEvent(event, names, event.at + skew, taken);
    }
    if (now - m_lastLooks >= betweenLooks) {
        lookForKeys(scope, now);
        lookForLocks(scope, taken);
        readValues(scope);
        taken.hasNews = m_log.review(now, names.conventions().masks);
        m_lastLooks = now;
    }
    return taken;
}

void ActivityStream::end(const Scope& scope) {
    m_lastBatch.reset();
    m_locks.clear();
    tellTrackers(scope, std::nullopt);
}

void ActivityStream::tellTrackers(const Scope& scope, std::optional<Instant> hearingSince) {
    for (const std::uint32_t database : scope.databases) {
        m_session.inDatabase(database).locks().setHearing(hearingSince);
    }
}

void ActivityStream::takeEvent(const KeyEvent& event, const LockNames& names, Instant at, Taken& taken) {
    const bool isMiss = event.kind == KeyEvent::Kind::Missed;
    const LockNames::Role role =
        event.kind == KeyEvent::Kind::Flushed ? LockNames::Role::Other : names.roleOf(event.key);
    if (role == LockNames::Role::MayBeLock) {
        if (!isMiss) {
            takeLockEvent(event, names, at);
        }
    } else {
        taken.wantsSweep |= !isMiss && role == LockNames::Role::Other && hasLockWord(event.key);
        m_log.note(event, at);
    }
}

void ActivityStream::takeLockEvent(const KeyEvent& event, const LockNames& names, Instant at) {
    if (!m_isRedis) {
        m_session.locks().contention().note(event, at);
    }
    if (event.kind == KeyEvent::Kind::Refused || event.kind == KeyEvent::Kind::Left ||
        event.kind == KeyEvent::Kind::Modified) {
        return;
    }
    const auto guards = keyGuardedBy(names, event.key);
    if (guards) {
        m_log.noteLock(*guards, std::nullopt, at);
    }
    if (m_locks.size() >= mostLocksHeard && !m_locks.contains(event.key)) {
        m_hasDroppedLocks = true;
        return;
    }
    HeardLock& heard = m_locks.try_emplace(event.key, at, at, 0, guards).first->second;
    heard.last = at;
    ++heard.changes;
}

void ActivityStream::lookForLocks(const Scope& scope, Taken& taken) {
    constexpr std::size_t familyFrom = 100;
    std::vector<std::string> names;
    std::ranges::transform(m_locks, std::back_inserter(names), [](const auto& each) { return each.first; });
    auto places = find(names, scope);
    for (std::size_t i = 0; const auto& [name, heard] : std::exchange(m_locks, {})) {
        if (const auto& place = places[i++]) {
            passOn(name, heard, *place, scope);
            m_locksSinceSweep += *place ? 1 : 0;
        } else {
            m_hasDroppedLocks = true;
        }
    }
    if (m_locksSinceSweep >= familyFrom) {
        m_locksSinceSweep = 0;
        taken.wantsSweep = true;
    }
    for (const std::uint32_t database : names.empty() ? std::set<std::uint32_t>() : scope.databases) {
        m_session.inDatabase(database).locks().readHeard();
    }
}

void ActivityStream::passOn(const std::string& lock, const HeardLock& heard,
                            std::optional<std::uint32_t> foundIn, const Scope& scope) {
    // On Redis a single change that leaves no key is the end of a lock, and two are a whole taking.
    const bool wasTaken = foundIn || !m_isRedis || (heard.changes > 1 && !scope.hasOthers);
    for (const std::uint32_t database : scope.databases) {
        KeyspaceEvents& events = m_session.inDatabase(database).locks().events();
        // Any database may have one of that name, and Redis does not say whose it was.
        if (foundIn || (wasTaken && database == m_session.database())) {
            events.note({KeyChange::Kind::Written, lock}, heard.first);
        }
        if (!foundIn) {
            events.noteGone(lock, heard.last, m_isRedis && heard.changes <= 3);
        }
    }
    if (heard.guards && wasTaken) {
        m_log.noteLock(*heard.guards, KeyMark::Kind::LockTaken, heard.first);
    }
    if (heard.guards && !foundIn) {
        m_log.noteLock(*heard.guards, KeyMark::Kind::LockReleased, heard.last);
    }
}

void ActivityStream::lookForKeys(const Scope& scope, Instant now) {
    const auto databases = static_cast<double>(scope.databases.size());
    m_looksAllowed =
        std::min(m_looksAllowed + looksPerSecond * std::chrono::duration<double>(now - m_lastLooks).count(),
                 mostLooksAtOnce);
    const auto keys = m_log.takeChanged(now, static_cast<std::size_t>(m_looksAllowed / databases));
    m_looksAllowed -= static_cast<double>(keys.size()) * databases;
    const auto places = find(keys, scope);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (places[i]) {
            m_log.notePresence(keys[i], places[i]->has_value(), m_clock.now());
        }
    }
}

void ActivityStream::readValues(const Scope& scope) {
    constexpr std::size_t mostAtOnce = 5;
    const auto keys = m_log.takeBursting(mostAtOnce);
    auto places = find(keys, scope);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const std::uint32_t* database = presentIn(places[i]);
        Inspector& inspector =
            m_session.inDatabase(database == nullptr ? m_session.database() : *database).inspector();
        // The members of a collection would be read too, and its type says enough.
        auto facts =
            database == nullptr ? Lookup<KeyFacts>() : inspector.facts({&keys[i], 1}, Detail::Full).front();
        const KeyFacts* present = presentIn(facts);
        auto head = present == nullptr || isCollection(present->type) ? Lookup<Head>()
                                                                      : inspector.head(keys[i], tellingBytes);
        m_log.noteValue(keys[i], presentIn(head), database == nullptr ? 0 : *database);
    }
}

std::vector<Lookup<std::uint32_t>> ActivityStream::find(const std::vector<std::string>& keys,
                                                        const Scope& scope) {
    std::vector<Lookup<std::uint32_t>> places(keys.size());
    for (const std::uint32_t database : keys.empty() ? std::set<std::uint32_t>() : scope.databases) {
        auto facts = m_session.inDatabase(database).inspector().facts(keys, Detail::Expiry);
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (presentIn(places[i]) == nullptr && (!facts[i] || presentIn(facts[i]) != nullptr)) {
                places[i] = facts[i].map([&](const auto&) { return std::optional(database); });
            }
        }
    }
    return places;
}

ActivitySnapshot ActivityStream::snapshot() const {
    ActivitySnapshot snapshot = m_log.snapshot(m_clock.now(), m_session.masks());
    snapshot.heardFor = std::chrono::floor<Millis>(m_heardFor);
    return snapshot;
}

} // namespace herdlock::ops
