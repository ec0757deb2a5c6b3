#include "ops/locks/lock_tracker.h"

namespace herdlock::ops {

LockTracker::LockTracker(LockReader reader, Clock& clock, Sightings sightings)
    : m_reader(std::move(reader)), m_clock(clock), m_sightings(std::move(sightings)) {}

Result<ScanSummary> LockTracker::sweep(Depth depth, const std::stop_token& stop,
                                       const LockSweep::Bystander& bystander) {
    auto [summary, found] = m_sweep.run(depth, stop, bystander);
    const LockNames names = m_reader.names();
    const std::scoped_lock lock(m_mutex);
    if (summary && !summary->endedEarly && summary->gaps.empty()) {
        // A masked or free name cannot be looked up by itself, so only a sweep shows that it has gone.
        std::set<std::string> titles;
        for (const std::string& name : found) {
            titles.insert(typed(names.conventions().masks.shown(name)));
        }
        m_sightings.forgetIf([&](const std::string& title) {
            return (depth == Depth::AlsoByType || names.conventions().masks.globBehind(title)) &&
                   !titles.contains(title);
        });
    }
    m_candidates.merge(found);
    return summary;
}

Result<void> LockTracker::listen(const std::function<void()>& hearing, const std::stop_token& stop) {
    // A busy server takes thousands of locks a second. Those that are not read at once wait for the next poll.
    constexpr std::size_t mostAtOnce = 10;
    constexpr Millis leastPause = 50ms;
    const LockNames names = m_reader.names();
    const auto globs = names.globs();
    Instant nextRead;
    Instant nextCheck = m_clock.now() + 1s;
    bool announced = false;
    const auto hear = [&](std::span<const KeyChange> changes) {
        if (!std::exchange(announced, true)) {
            hearing();
        }
        const Instant now = m_clock.now();
        std::vector<std::string> taken;
        for (const KeyChange& change : changes) {
            if (names.mayBeLock(change.key) && m_hearsay.note(change, now) && taken.size() < mostAtOnce) {
                taken.push_back(change.key);
            }
        }
        if (const std::unique_lock lock(m_mutex, std::try_to_lock); lock && !taken.empty() && now >= nextRead) {
            examine(taken, 0);
            nextRead = now + leastPause;
        }
        if (now < nextCheck) {
            return true;
        }
        nextCheck = now + 1s;
        return m_reader.names().globs() == globs;
    };
    auto ended = m_reader.inspector().listen(globs, hear, stop);
    m_hearsay.clear();
    return ended;
}

LockSnapshot LockTracker::poll() {
    const std::scoped_lock lock(m_mutex);
    std::set<std::string> names = std::exchange(m_candidates, {});
    std::ranges::move(m_hearsay.unread(m_clock.now()), std::inserter(names, names.end()));
    std::size_t pins = 0;
    for (const auto& [name, followed] : m_followed) {
        names.insert(name);
        pins += followed.last.pin ? 1U : 0U;
    }
    // Locks remembered from an earlier run either show at once or are forgotten.
    const LockNames named = m_reader.names();
    for (const auto& [name, sighting] : m_sightings.all()) {
        if (named.mayBeLock(name) && !named.conventions().masks.globBehind(name)) {
            names.insert(name);
        }
    }

    LockSnapshot snapshot;
    m_byGuardedKey.clear();
    for (auto& look : examine({names.begin(), names.end()}, mostPins - std::min(pins, mostPins))) {
        if (LockReport* report = presentIn(look)) {
            if (const auto& key = report->identity().guards; key && !report->valueDatabase) {
                m_byGuardedKey.emplace(*key, report->name);
            }
            snapshot.locks.push_back(std::move(*report));
        } else if (!look &&
                   std::ranges::count(snapshot.unreadable, look.error().message, &Error::message) == 0) {
            snapshot.unreadable.push_back(look.error());
        }
    }
    std::ranges::sort(snapshot.locks, &LockReport::isWorseThan);
    snapshot.finished = m_finished;
    snapshot.shortLeases =
        m_shortLeases.update(m_clock.now(), std::bind_front(&LockReader::isValueMissing, &m_reader));
    if (const auto saved = m_sightings.save(); !saved) {
        snapshot.unsaved = saved.error();
    }
    return snapshot;
}

Lookup<LockReport> LockTracker::look(const std::string& name) {
    const std::scoped_lock lock(m_mutex);
    auto look = std::move(examine({name}, 1).front());
    std::ignore = m_sightings.save();
    return look;
}

Lookup<LockReport> LockTracker::glance(const std::string& name) {
    if (const std::scoped_lock lock(m_mutex); m_followed.contains(name) || m_sightings.all().contains(name)) {
        return std::move(examine({name}, 0).front());
    }
    auto look = std::move(m_reader.read({&name, 1}).front().lock);
    if (LockReport* report = presentIn(look)) {
        InstanceRecord(report->seen, false).update(*report, m_clock.wallNow(), {});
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

std::vector<Lookup<LockReport>> LockTracker::examine(const std::vector<std::string>& names,
                                                     std::size_t sparePins) {
    takeHearsay();
    const Instant started = m_clock.now();
    std::vector<Lookup<LockReport>> looks;
    for (auto& [lock, isOtherKey] : m_reader.read(names)) {
        if (isOtherKey) {
            m_hearsay.dismiss(names[looks.size()]);
        }
        looks.push_back(std::move(lock));
    }

    // Pins are few, so locks that are blocking get them first.
    for (const bool blocking : {true, false}) {
        for (auto& look : looks) {
            const LockReport* report = presentIn(look);
            if (report != nullptr && !report->identity().instance && !report->pin &&
                blocking == (report->evidence.value.state == GuardedValue::State::Missing)) {
                pinDown(look, sparePins);
            }
        }
    }
    const Millis blur = m_clock.since(started);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (LockReport* report = presentIn(looks[i])) {
            follow(*report, blur);
        } else if (looks[i]) {
            forget(names[i]);
        }
    }
    return looks;
}

void LockTracker::pinDown(Lookup<LockReport>& look, std::size_t& sparePins) {
    LockReport& report = *presentIn(look);
    const std::string name = report.name;
    if (const auto followed = m_followed.find(name);
        followed != m_followed.end() && followed->second.last.pin) {
        if (const auto& pin = followed->second.last.pin; pin->intact().value_or(false)) {
            report.pin = pin;
            return;
        }
        ++sparePins;
    }
    if (sparePins == 0) {
        return;
    }
    const auto pin = m_reader.inspector().pin(name);
    // One failure is enough: each could cost a whole timeout.
    sparePins = pin ? sparePins - 1 : 0;
    if (pin) {
        look = std::move(m_reader.read({&name, 1}).front().lock);
        if (LockReport* pinned = presentIn(look); pinned != nullptr && !pinned->identity().instance) {
            pinned->pin = *pin;
        }
    }
}

void LockTracker::follow(LockReport& look, Millis blur) {
    const auto& instance = look.identity().instance;
    const std::string title = typed(look.title);
    const auto remembered = m_sightings.all().find(title);
    const WallTime wallNow = m_clock.wallNow();
    auto expiry = look.evidence.ttl ? std::optional(wallNow + *look.evidence.ttl) : std::nullopt;
    bool isRemembered = remembered != m_sightings.all().end() && remembered->second.instance == instance;
    if (const auto known = isRemembered ? remembered->second.expiry : std::nullopt; known && expiry) {
        // A token that was renewed between two runs has a live holder, so its quiet time starts again.
        isRemembered = *expiry <= *known + blur + look.evidence.tick + 1s || !look.identity().instanceIsToken;
        expiry = isRemembered ? known : expiry;
    }
    const WallTime firstSeen =
        isRemembered ? std::clamp(remembered->second.firstSeen, wallNow - longestDuration, wallNow) : wallNow;

    auto followed = m_followed.find(look.name);
    if (followed == m_followed.end() || !look.isSameInstance(followed->second.last)) {
        // A pin also breaks when a lease is renewed, and a lock that had none may well be the same.
        if (followed != m_followed.end() && (instance || look.value != followed->second.last.value ||
                                             (followed->second.last.pin && !look.evidence.ttl))) {
            finishUnheard(followed->second.last, FinishedLock::Ending::ChangedHands);
        }
        const InstanceRecord record(look.seen - (wallNow - firstSeen),
                                    isRemembered && remembered->second.valueRefreshed);
        followed = m_followed.insert_or_assign(look.name, Followed{record, {}}).first;
    }
    InstanceRecord& record = followed->second.record;
    record.update(look, wallNow, blur);
    followed->second.last = look;
    m_hearsay.confirm(look.name);
    const bool worthKeeping = instance && !look.ageIsExact();
    m_sightings.note(title, worthKeeping ? std::optional(Sighting{instance.value_or(""), firstSeen,
                                                                  record.valueRefreshed(), expiry})
                                         : std::nullopt);
}

void LockTracker::forget(const std::string& name) {
    if (const auto followed = m_followed.extract(name)) {
        finishUnheard(followed.mapped().last, FinishedLock::Ending::Released);
        m_sightings.note(typed(followed.mapped().last.title), std::nullopt);
    }
    m_sightings.note(name, std::nullopt);
}

void LockTracker::takeHearsay() {
    using Ending = FinishedLock::Ending;
    for (const Hearsay::Ended& ended : m_hearsay.takeEnded()) {
        constexpr std::array endings{Ending::Released, Ending::Released, Ending::Expired, Ending::Evicted};
        const Ending ending = endings.at(static_cast<std::size_t>(ended.how));
        const auto span = std::chrono::ceil<Millis>(ended.at - ended.taken.value_or(ended.at));
        const auto followed = m_followed.find(ended.name);
        if (followed != m_followed.end() && followed->second.record.firstSeen() <= ended.at) {
            const LockReport& last = followed->second.last;
            FinishedLock lock = FinishedLock::of(last, ending);
            lock.held = std::max(span, lock.held + std::chrono::floor<Millis>(ended.at - last.seen));
            lock.heldIsExact = ended.taken || last.ageIsExact();
            file(lock, ended.at);
            if (ending == Ending::Expired) {
                m_shortLeases.noteExpiry(last);
            }
            m_sightings.note(typed(last.title), std::nullopt);
            m_followed.erase(followed);
        } else if (ended.taken && !ended.wasRead) {
            const LockNames names = m_reader.names();
            file({.title = names.conventions().masks.shown(ended.name),
                  .holder = names.keyOf(ended.name) ? QObject::tr("not read in time")
                                                    : QObject::tr("perhaps no lock"),
                  .ending = ending,
                  .held = span,
                  .heldIsExact = true},
                 ended.at);
        }
    }
}

void LockTracker::finishUnheard(const LockReport& last, FinishedLock::Ending ending) {
    const Ttl left = last.evidence.ttl;
    const bool expired = left && m_clock.since(last.seen) + last.evidence.tick >= *left;
    file(FinishedLock::of(last, expired ? FinishedLock::Ending::Expired : ending), m_clock.now());
    if (expired) {
        m_shortLeases.noteExpiry(last);
    }
}

void LockTracker::file(FinishedLock lock, Instant ended) {
    lock.number = m_finished.empty() ? 1 : m_finished.front().number + 1;
    lock.ended = m_clock.wallNow() - m_clock.since(ended);
    m_finished.push_front(std::move(lock));
    m_finished.resize(std::min(m_finished.size(), mostFinished));
}

} // namespace herdlock::ops
