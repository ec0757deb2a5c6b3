#include "monitor/locks/lock_tracker.h"

#include "catalog/conventions/lock_clues.h"

namespace herdlock::ops {

LockTracker::LockTracker(LockReader reader, Clock& clock, FirstSeenStore firstSeenStore)
    : m_reader(std::move(reader)), m_clock(clock), m_firstSeenStore(std::move(firstSeenStore)) {}

Result<ScanSummary> LockTracker::sweep(Depth depth, const std::stop_token& stop,
                                       const LockSweep::OtherKeySink& otherKeys) {
    auto [summary, found, families, coverage] = m_sweep.run(depth, stop, otherKeys);
    const LockNames names = m_reader.names();
    const std::scoped_lock lock(m_mutex);
    if (summary && !summary->endedEarly && summary->gaps.empty()) {
        // A masked name cannot be looked up by itself, so only a sweep shows that it has gone.
        std::set<std::string> titles;
        for (const std::string& name : found) {
            titles.insert(parseKey(names.conventions().masks.displayText(name)));
        }
        m_firstSeenStore.forgetIf([&](const std::string& title) {
            return names.conventions().masks.globBehind(title) && !titles.contains(title);
        });
    }
    if (summary) {
        m_families = std::move(families);
        m_coverage = coverage;
    }
    m_candidates.merge(found);
    return summary;
}

Result<void> LockTracker::listen(const std::function<void()>& hearing, const std::stop_token& stop) {
    const LockNames names = m_reader.names();
    const auto globs = names.globs();
    Instant nextCheck = m_clock.now() + 1s;
    bool announced = false;
    const auto hear = [&](std::span<const KeyChange> changes) {
        if (!std::exchange(announced, true)) {
            hearing();
        }
        const Instant now = m_clock.now();
        for (const KeyChange& change : changes) {
            if (names.mayBeLock(change.key)) {
                m_events.note(change, now);
            }
        }
        if (!changes.empty()) {
            readHeard();
        }
        if (now < nextCheck) {
            return true;
        }
        nextCheck = now + 1s;
        return m_reader.names().globs() == globs;
    };
    auto ended = m_reader.inspector().listen(globs, hear, stop);
    m_events.clear();
    return ended;
}

void LockTracker::setHearing(std::optional<Instant> since) {
    // memcached does not tell of a renewal or a release.
    m_hearing = since && m_reader.server() == ServerKind::Redis ? ++m_hearings : 0;
    m_contention.restart(m_reader.server() == ServerKind::Memcached ? since : std::nullopt);
}

void LockTracker::readHeard() {
    // A busy server takes thousands of locks a second.
    constexpr std::size_t mostAtOnce = 10;
    constexpr Millis leastPause = 50ms;
    if (const std::unique_lock lock(m_mutex, std::try_to_lock); lock && m_clock.now() >= m_nextHeardRead) {
        std::vector<std::string> names = m_events.unread(m_clock.now());
        names.resize(std::min(names.size(), mostAtOnce));
        examine(names, LockWatches::Demand::Routine);
        m_nextHeardRead = names.empty() ? m_nextHeardRead : m_clock.now() + leastPause;
    }
}

const Head* LockTracker::unchangedHeadOf(const std::string& name) {
    const auto followed = m_followed.find(name);
    const bool isHeard =
        followed != m_followed.end() && m_hearing != 0 && followed->second.readInHearing == m_hearing;
    return isHeard && !m_events.isUnread(name) ? &followed->second.last.head : nullptr;
}

std::vector<std::string> LockTracker::namesToPoll() {
    std::set<std::string> names = std::exchange(m_candidates, {});
    std::ranges::move(m_events.unread(m_clock.now()), std::inserter(names, names.end()));
    for (const auto& [name, followed] : m_followed) {
        names.insert(name);
    }
    // Locks remembered from an earlier run either show at once or are forgotten.
    const LockNames named = m_reader.names();
    for (const auto& [name, firstSeenRecord] : m_firstSeenStore.all()) {
        if (!names.contains(name) && (m_coverage.isDeep || named.mayBeLock(name) || hasLockWord(name)) &&
            !named.conventions().masks.globBehind(name)) {
            names.insert(name);
        }
    }
    return {names.begin(), names.end()};
}

LockSnapshot LockTracker::poll() {
    const std::scoped_lock lock(m_mutex);
    LockSnapshot snapshot{.coverage = m_coverage};
    const auto noteUnreadable = [&](const Error& error) {
        if (std::ranges::count(snapshot.unreadable, error.message, &Error::message) == 0) {
            snapshot.unreadable.push_back(error);
        }
    };
    m_byGuardedKey.clear();
    const std::vector<std::string> names = namesToPoll();
    snapshot.isOutage = !names.empty();
    for (std::size_t i = 0; auto& [look, isOtherKey] : examine(names, LockWatches::Demand::Routine)) {
        const std::string& name = names[i++];
        snapshot.isOutage &= !look && look.error().code == ErrorCode::Unreachable;
        if (LockReport* report = presentIn(look)) {
            if (const auto& key = report->identity().guards; key && !report->valueDatabase) {
                m_byGuardedKey.emplace(*key, report->name);
            }
            // Whether it is blocking cannot be told then. A name that can be no key has no value to miss.
            if (const auto& problem = report->evidence.value.problem;
                problem && problem->code != ErrorCode::InvalidArgument &&
                report->identity().kind == LockKind::Rebuild) {
                noteUnreadable(*problem);
            }
            snapshot.locks.push_back(std::move(*report));
        } else if (!look) {
            noteUnreadable(look.error());
            // Or the next poll would find nothing wrong.
            if (m_candidates.size() < mostLocks) {
                m_candidates.insert(name);
            }
        }
    }
    std::ranges::sort(snapshot.locks, &LockReport::isWorseThan);
    snapshot.finished = m_finished.all();
    snapshot.shortLeases =
        m_shortLeases.update(m_clock.now(), std::bind_front(&LockReader::isValueMissing, &m_reader));
    if (const auto saved = m_firstSeenStore.save(); !saved) {
        snapshot.unsaved = saved.error();
    }
    return snapshot;
}

Lookup<LockReport> LockTracker::look(const std::string& name) {
    return std::move(look(std::vector{name}).front().lock);
}

std::vector<LockReader::Reading> LockTracker::look(const std::vector<std::string>& names) {
    const std::scoped_lock lock(m_mutex);
    auto readings = examine(names, LockWatches::Demand::Operator);
    std::ignore = m_firstSeenStore.save();
    return readings;
}

void LockTracker::stopWatching(const std::string& name) {
    const std::scoped_lock lock(m_mutex);
    m_watches.exclude(name);
}

void LockTracker::noteRestored(const std::string& name) {
    const std::scoped_lock lock(m_mutex);
    unfollow(name);
    m_restored.insert(name);
    m_candidates.insert(name);
}

Lookup<LockReport> LockTracker::lookOnce(const std::string& name) {
    if (const std::scoped_lock lock(m_mutex);
        m_followed.contains(name) || m_firstSeenStore.all().contains(name)) {
        return std::move(examine({name}, LockWatches::Demand::Routine).front().lock);
    }
    auto look = std::move(m_reader.read({&name, 1}).front().lock);
    if (LockReport* report = presentIn(look)) {
        InstanceRecord(*report).update(*report, {});
    }
    return look;
}

Result<std::vector<std::string>> LockTracker::namesGuarding(const std::string& key) {
    std::vector<std::string> names = m_reader.names().locksOf(key);
    {
        // A name with the application's prefix in it cannot always be guessed, but a sweep may have found it.
        const std::scoped_lock lock(m_mutex);
        for (auto [known, end] = m_byGuardedKey.equal_range(key); known != end; ++known) {
            if (std::ranges::count(names, known->second) == 0) {
                names.push_back(known->second);
            }
        }
    }
    std::vector<std::string> present;
    auto facts = m_reader.inspector().facts(names, Detail::Expiry);
    // A key can be too long to have a lock, and a pool's node may be down that holds only an unlikely name.
    if (!facts.front() && facts.front().error().code != ErrorCode::InvalidArgument) {
        return failure(facts.front());
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (presentIn(facts[i]) != nullptr) {
            present.push_back(std::move(names[i]));
        }
    }
    return present;
}

Lookup<LockReport> LockTracker::lookGuarding(const std::string& key) {
    return namesGuarding(key).and_then([this](const std::vector<std::string>& names) -> Lookup<LockReport> {
        std::optional<LockReport> worst;
        for (const std::string& name : names) {
            auto seen = look(name);
            if (!seen) {
                return seen;
            }
            if (const LockReport* report = presentIn(seen);
                report != nullptr && (!worst || report->isWorseThan(*worst))) {
                worst = *report;
            }
        }
        return worst;
    });
}

LockTracker::Readings LockTracker::examine(const std::vector<std::string>& names, LockWatches::Demand demand) {
    takeEvents();
    const Instant started = m_clock.now();
    const std::uint64_t hearing = m_hearing;
    const std::uint64_t writes = m_events.writes();
    // What an operator acts on is always read whole.
    Readings readings = m_reader.read(names, [&](const std::string& name) {
        return demand == LockWatches::Demand::Routine ? unchangedHeadOf(name) : nullptr;
    });
    if (demand == LockWatches::Demand::Routine) {
        thinOut(readings);
    }
    const std::vector<Watched> watched = checkWatches(readings, demand);
    const Millis uncertainty = m_clock.since(started);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (LockReport* report = presentIn(readings[i].lock)) {
            report->family = report->isOnlyPossible() ? m_families.of(report->name) : nullptr;
            m_contention.addTo(*report);
            follow(*report, {uncertainty, watched[i], m_reader.server() == ServerKind::Redis});
            m_followed.at(names[i]).wasAskedFor |= demand == LockWatches::Demand::Operator;
            m_followed.at(names[i]).readInHearing = hearing;
            m_events.confirm(names[i], writes);
        } else if (readings[i].isOtherKey) {
            m_events.dismiss(names[i]);
            unfollow(names[i]);
        } else if (readings[i].lock) {
            if (const auto followed = m_followed.find(names[i]); followed != m_followed.end()) {
                finishWithoutEvent(followed->second.last, FinishedLock::Ending::Released);
            }
            m_events.forget(names[i], writes);
            unfollow(names[i]);
        }
    }
    return readings;
}

void LockTracker::thinOut(Readings& readings) {
    std::vector<LockReport*> possible;
    std::map<const LockReport*, LockReader::Reading*> readingOf;
    for (LockReader::Reading& reading : readings) {
        if (LockReport* report = presentIn(reading.lock); report != nullptr && report->isOnlyPossible()) {
            if (const auto followed = m_followed.find(report->name);
                followed == m_followed.end() || !followed->second.wasAskedFor) {
                readingOf[possible.emplace_back(report)] = &reading;
            }
        }
    }
    // A sample that stays the same keeps its ages.
    std::ranges::stable_partition(possible, [this](const LockReport* lock) {
        return m_firstSeenStore.all().contains(parseKey(lock->title));
    });
    for (const LockReport* surplus : m_families.thinOut(possible)) {
        *readingOf.at(surplus) = {.isOtherKey = true};
    }
}

std::vector<Watched> LockTracker::checkWatches(Readings& readings, LockWatches::Demand demand) {
    // Those first that cannot be judged without.
    std::multimap<std::pair<bool, bool>, std::pair<std::size_t, const LockReport*>> byNeed;
    for (std::size_t i = 0; i < readings.size(); ++i) {
        const LockReport* lock = presentIn(readings[i].lock);
        if (lock != nullptr && !lock->identity().stamp && !lock->evidence.ttl && !lock->identity().token) {
            byNeed.emplace(
                std::pair(lock->isOnlyPossible(), lock->identity().valueTells == LockIdentity::Value::Taking),
                std::pair(i, lock));
        } else if (lock != nullptr) {
            m_watches.forget(lock->name);
        }
    }
    std::vector<std::size_t> indices;
    std::vector<LockWatches::Lock> locks;
    for (const auto& [need, each] : byNeed) {
        indices.push_back(each.first);
        locks.push_back({each.second->name, each.second->head.facts.node});
    }
    std::vector<Watched> watched(readings.size(), Watched::No);
    std::vector<std::size_t> begun;
    std::vector<std::string> names;
    for (std::size_t i = 0; const Watched state : m_watches.check(locks, demand)) {
        watched[indices[i]] = state;
        if (state == Watched::FromNowOn || state == Watched::Written) {
            begun.push_back(indices[i]);
            names.push_back(locks[i].name);
        }
        ++i;
    }
    for (std::size_t i = 0; auto& reading : m_reader.read(names)) {
        // Or the next look would take an intact WATCH for proof, although a write came before it.
        if (!reading.lock) {
            m_watches.forget(names[i]);
        }
        readings[begun[i++]] = std::move(reading);
    }
    return watched;
}

void LockTracker::follow(LockReport& lock, const InstanceRecord::Look& look) {
    const std::string title = parseKey(lock.title);
    auto followed = m_followed.find(lock.name);
    InstanceRecord::Look padded = look;
    if (followed == m_followed.end()) {
        const auto earlier = m_firstSeenStore.all().find(title);
        const bool isRemembered = earlier != m_firstSeenStore.all().end();
        // The wall clock may have been adjusted since.
        padded.uncertainty += isRemembered ? 1s : 0s;
        followed = m_followed
                       .emplace(lock.name,
                                Followed{isRemembered ? InstanceRecord(earlier->second, lock)
                                                      : InstanceRecord(lock, m_restored.erase(lock.name) == 0 &&
                                                                                 m_finished.has(lock.name)),
                                         {}})
                       .first;
    }
    auto& [record, last, wasAskedFor, readInHearing] = followed->second;
    const InstanceRecord::Finds finds = record.update(lock, padded);
    if (finds == InstanceRecord::Finds::Another && last.taking != 0) {
        finishWithoutEvent(last, FinishedLock::Ending::ChangedHands);
    }
    lock.taking = finds == InstanceRecord::Finds::Same && last.taking != 0 ? last.taking : ++m_takings;
    last = lock;
    // One look judges a lock that our library renews.
    const auto& token = lock.identity().token;
    const bool isSelfEvident = token && token->renews && !lock.evidence.isEternal();
    m_firstSeenStore.note(title, isSelfEvident ? std::nullopt : std::optional(record.firstSeenRecord()));
}

void LockTracker::unfollow(const std::string& name) {
    if (const auto followed = m_followed.extract(name)) {
        m_firstSeenStore.note(parseKey(followed.mapped().last.title), std::nullopt);
    }
    m_firstSeenStore.note(name, std::nullopt);
    m_watches.forget(name);
}

void LockTracker::takeEvents() {
    using Ending = FinishedLock::Ending;
    for (const KeyspaceEvents::Ended& ended : m_events.takeEnded()) {
        constexpr std::array endings{Ending::Released, Ending::Released, Ending::Expired, Ending::Evicted};
        Ending ending = endings.at(static_cast<std::size_t>(ended.how));
        const auto span =
            ended.isTimed ? std::chrono::ceil<Millis>(ended.at - ended.taken.value_or(ended.at)) : 0ms;
        const auto followed = m_followed.find(ended.name);
        if (followed != m_followed.end() && followed->second.record.firstSeen() <= ended.at) {
            const LockReport& last = followed->second.last;
            const Ttl left = last.evidence.ttl;
            ending =
                ended.mayHaveExpired && left && ended.at - last.seen + 20ms >= *left ? Ending::Expired : ending;
            FinishedLock lock = FinishedLock::of(last, ending);
            lock.held = std::max(span, lock.held + std::chrono::floor<Millis>(ended.at - last.seen));
            // What was heard after it was first seen was a renewal.
            lock.heldIsExact =
                ended.isTimed &&
                ((ended.taken && *ended.taken <= followed->second.record.firstSeen()) || last.ageIsExact());
            file(lock, ended.at);
            if (ending == Ending::Expired) {
                m_shortLeases.noteExpiry(last);
            }
            unfollow(ended.name);
        } else if (ended.taken && !ended.wasRead) {
            const LockNames names = m_reader.names();
            file({.name = ended.name,
                  .title = names.conventions().masks.displayText(ended.name),
                  .database = m_reader.database(),
                  .holder = names.keyOf(ended.name) ? QObject::tr("not read in time")
                                                    : QObject::tr("perhaps no lock"),
                  .ending = ending,
                  .held = span,
                  .heldIsExact = ended.isTimed},
                 ended.at);
        }
    }
}

void LockTracker::finishWithoutEvent(const LockReport& last, FinishedLock::Ending ending) {
    const Ttl left = last.evidence.ttl;
    const bool expired = left && m_clock.since(last.seen) + last.evidence.tick >= *left;
    file(FinishedLock::of(last, expired ? FinishedLock::Ending::Expired : ending), m_clock.now());
    if (expired) {
        m_shortLeases.noteExpiry(last);
    }
}

void LockTracker::file(FinishedLock lock, Instant ended) {
    lock.ended = m_clock.wallNow() - m_clock.since(ended);
    const LockNames names = m_reader.names();
    const Convention* convention = names.firstNaming(lock.name);
    if (convention != nullptr && convention->pattern) {
        lock.pattern = displayText(convention->pattern->text());
    } else if (const auto key = names.keyOf(lock.name)) {
        lock.pattern = displayText(names.of(*key).pattern());
    }
    lock.family = convention != nullptr && convention->pattern && convention->isDeclaration
                      ? lock.pattern
                      : QString::fromStdString(KeyFamilies::shapeOf(lock.title.toStdString()));
    m_finished.add(std::move(lock));
}

} // namespace herdlock::ops
