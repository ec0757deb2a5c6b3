#include "ops/locks/lock_tracker.h"

namespace herdlock::ops {
namespace {

GuardedValue guardedValueOf(const Lookup<KeyFacts>& facts) {
    if (!facts) {
        return {};
    }
    const auto& present = *facts;
    return present ? GuardedValue{GuardedValue::State::Present, present->ttl}
                   : GuardedValue{GuardedValue::State::Missing};
}

} // namespace

LockTracker::LockTracker(Inspector& inspector, Clock& clock, const RecipeBook& recipes, Sightings sightings,
                         Options options)
    : m_inspector(inspector),
      m_clock(clock),
      m_recipes(recipes),
      m_options(std::move(options)),
      m_sightings(std::move(sightings)) {}

Result<ScanSummary> LockTracker::sweep(Depth depth, const std::stop_token& stop) {
    const LockNames named = lockNames();
    std::set<std::string> found;
    const auto collect = [&](std::string_view key, const KeyFacts& facts) {
        if (named.keyOf(key) || mayBeFreeNamedLock(facts)) {
            found.emplace(key);
        }
        return found.size() < mostLocks;
    };
    auto summary = depth == Depth::ByName ? m_inspector.scan(named.glob(), Detail::Name, collect, stop)
                                          : m_inspector.scan("*", Detail::Full, collect, stop);
    const std::scoped_lock lock(m_mutex);
    m_candidates.merge(found);
    return summary;
}

LockSnapshot LockTracker::poll() {
    const std::scoped_lock lock(m_mutex);
    std::set<std::string> names = std::exchange(m_candidates, {});
    std::size_t pins = 0;
    for (const auto& [name, followed] : m_followed) {
        names.insert(name);
        pins += followed.pin ? 1U : 0U;
    }
    // Locks remembered from an earlier run either show at once or are forgotten.
    for (const auto& [name, sighting] : m_sightings.all()) {
        if (lockNames().keyOf(name)) {
            names.insert(name);
        }
    }

    LockSnapshot snapshot;
    for (auto& look : examine({names.begin(), names.end()}, mostPins - std::min(pins, mostPins))) {
        if (LockReport* report = presentIn(look)) {
            snapshot.locks.push_back(std::move(*report));
        } else if (!look &&
                   std::ranges::count(snapshot.unreadable, look.error().message, &Error::message) == 0) {
            snapshot.unreadable.push_back(look.error());
        }
    }
    std::ranges::sort(snapshot.locks, &LockReport::isWorseThan);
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
    std::vector looks{sighted(name, m_inspector.head(name, longestLockValue))};
    addGuardedValues(looks);
    if (LockReport* report = presentIn(looks.front())) {
        LockHistory(report->seen, false).update(*report, m_clock.wallNow(), {});
    }
    return std::move(looks.front());
}

std::vector<Lookup<LockReport>> LockTracker::examine(const std::vector<std::string>& names,
                                                     std::size_t sparePins) {
    const Instant started = m_clock.now();
    const auto heads = m_inspector.heads(names, longestLockValue);
    std::vector<Lookup<LockReport>> looks;
    looks.reserve(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        looks.push_back(sighted(names[i], heads[i]));
    }
    addGuardedValues(looks);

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

Lookup<LockReport> LockTracker::sighted(const std::string& name, const Lookup<Head>& head) const {
    return head.map([&](const std::optional<Head>& present) -> std::optional<LockReport> {
        auto identity = present ? recognise(*present, lockNames().keyOf(name)) : std::nullopt;
        if (!present || !identity) {
            return std::nullopt;
        }
        const auto recipes = m_recipes.current();
        const Recipe* recipe = identity->guards ? recipes->find(*identity->guards) : nullptr;
        LockReport report{
            .name = name,
            .value = present->value.bytes,
            .node = QString::fromStdString(m_nodes.at(present->facts.node)),
            .evidence = {.identity = std::move(*identity), .ttl = present->facts.ttl, .tick = m_options.tick},
            .seen = m_clock.now()};
        if (recipe != nullptr) {
            report.recipe = recipe->name;
            // Too narrow a guess would make a leftover of a lock whose holder is at work.
            report.evidence.refreshWindow =
                recipe->settings.refreshAt.value_or(std::max(recipe->refreshWindow(), m_options.refreshWindow));
            report.evidence.expected = recipe->expect.value_or(defaultExpectedTime);
        }
        report.evidence.expected = m_options.expect.value_or(report.evidence.expected);
        return report;
    });
}

void LockTracker::addGuardedValues(std::vector<Lookup<LockReport>>& looks) {
    std::vector<std::string> keys;
    std::vector<LockReport*> guarding;
    for (auto& look : looks) {
        if (LockReport* report = presentIn(look); report != nullptr && report->identity().guards) {
            keys.push_back(report->identity().guards.value_or(""));
            guarding.push_back(report);
        }
    }
    const auto facts = m_inspector.facts(keys, Detail::Expiry);
    for (std::size_t i = 0; i < facts.size(); ++i) {
        guarding[i]->evidence.value = guardedValueOf(facts[i]);
    }
}

void LockTracker::pinDown(Lookup<LockReport>& look, std::size_t& sparePins) {
    LockReport& report = *presentIn(look);
    const std::string name = report.name;
    if (const auto followed = m_followed.find(name); followed != m_followed.end() && followed->second.pin) {
        if (followed->second.pin->intact().value_or(false)) {
            report.pin = followed->second.pin;
            return;
        }
        m_followed.erase(followed);
        ++sparePins;
    }
    if (sparePins == 0) {
        return;
    }
    const auto pin = m_inspector.pin(name);
    // One failure is enough: each could cost a whole timeout.
    sparePins = pin ? sparePins - 1 : 0;
    if (pin) {
        std::vector again{sighted(name, m_inspector.head(name, longestLockValue))};
        addGuardedValues(again);
        look = std::move(again.front());
        if (LockReport* pinned = presentIn(look); pinned != nullptr && !pinned->identity().instance) {
            pinned->pin = *pin;
        }
    }
}

void LockTracker::follow(LockReport& look, Millis blur) {
    const auto& instance = look.identity().instance;
    const auto remembered = m_sightings.all().find(look.name);
    const bool isRemembered = remembered != m_sightings.all().end() && remembered->second.instance == instance;
    const WallTime wallNow = m_clock.wallNow();
    const WallTime firstSeen =
        isRemembered ? std::clamp(remembered->second.firstSeen, wallNow - longestDuration, wallNow) : wallNow;

    auto followed = m_followed.find(look.name);
    if (followed == m_followed.end() || followed->second.instance != instance ||
        followed->second.pin != look.pin || (!instance && !look.pin)) {
        const LockHistory history(look.seen - (wallNow - firstSeen),
                                  isRemembered && remembered->second.valueRefreshed);
        followed = m_followed.insert_or_assign(look.name, Followed{instance, look.pin, history}).first;
    }
    LockHistory& history = followed->second.history;
    history.update(look, wallNow, blur);
    const bool worthKeeping = instance && !look.ageIsExact();
    m_sightings.note(look.name, worthKeeping ? std::optional(Sighting{instance.value_or(""), firstSeen,
                                                                      history.valueRefreshed()})
                                             : std::nullopt);
}

void LockTracker::forget(const std::string& name) {
    m_followed.erase(name);
    m_sightings.note(name, std::nullopt);
}

} // namespace herdlock::ops
