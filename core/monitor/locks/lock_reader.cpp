#include "monitor/locks/lock_reader.h"

namespace herdlock::ops {

LockReader::LockReader(Databases& databases, const Clock& clock, std::function<LockNames()> names,
                       Options options)
    : m_databases(databases), m_clock(clock), m_names(std::move(names)), m_options(std::move(options)) {}

std::vector<LockReader::Reading> LockReader::read(std::span<const std::string> locks,
                                                  const KnownHead& known) const {
    const LockNames named = names();
    auto heads = headsOf(locks, known);
    const auto nodes = inspector().nodes();
    const Instant seen = m_clock.now();
    const WallTime now = m_clock.wallNow();
    std::vector<Reading> readings(locks.size());
    std::vector<LockReport*> guarding;
    for (std::size_t i = 0; i < locks.size(); ++i) {
        const Head* head = presentIn(heads[i]);
        if (head == nullptr) {
            readings[i].lock = heads[i].map([](const auto&) { return std::optional<LockReport>(); });
        } else if (auto identity = recognise(named, locks[i], *head, m_options.server, now)) {
            readings[i].lock = reportOf(named, locks[i], *head, std::move(*identity));
            LockReport* report = presentIn(readings[i].lock);
            report->seen = seen;
            report->evidence.now = now;
            m_idleTimes->carryOver(*report);
            report->node = QString::fromStdString(nodes.at(head->facts.node));
            if (report->identity().guards) {
                guarding.push_back(report);
            }
        } else {
            readings[i].isOtherKey = true;
        }
    }
    addGuardedValues(guarding, std::nullopt);

    // An application can be set to keep both in one database, so the other is only where a miss is looked up.
    std::map<std::uint32_t, std::vector<LockReport*>> elsewhere;
    for (LockReport* report : guarding) {
        const auto& both = report->identity().convention->databases;
        if (const auto other = both ? m_databases.across(both->locks, both->values) : std::nullopt;
            other && report->evidence.value.state == GuardedValue::State::Missing) {
            elsewhere[*other].push_back(report);
        }
    }
    for (const auto& [database, reports] : elsewhere) {
        if (isInUse(database)) {
            addGuardedValues(reports, database);
        }
    }
    addWaiters(readings);
    return readings;
}

std::vector<Lookup<Head>> LockReader::headsOf(std::span<const std::string> locks,
                                              const KnownHead& known) const {
    std::array<std::vector<std::string>, 2> names;
    auto& [unknown, unchanged] = names;
    std::vector<const Head*> earlier;
    for (const std::string& lock : locks) {
        (earlier.emplace_back(known ? known(lock) : nullptr) == nullptr ? unknown : unchanged).push_back(lock);
    }
    auto read = inspector().headsOfLocks(unknown, longestLockValue);
    const auto facts = inspector().facts(unchanged, Detail::Expiry);
    std::vector<Lookup<Head>> heads;
    heads.reserve(locks.size());
    auto nextRead = read.begin();
    auto nextFacts = facts.begin();
    for (const Head* head : earlier) {
        if (head == nullptr) {
            heads.push_back(std::move(*nextRead++));
            continue;
        }
        heads.push_back(nextFacts++->map([&](const std::optional<KeyFacts>& now) {
            std::optional<Head> same = now ? std::optional(*head) : std::nullopt;
            if (now && same) {
                same->facts.ttl = now->ttl;
            }
            return same;
        }));
    }
    return heads;
}

void LockReader::addWaiters(std::vector<Reading>& readings) const {
    std::vector<LockReport*> locks;
    std::vector<std::string> channels;
    for (Reading& reading : readings) {
        LockReport* lock = presentIn(reading.lock);
        const auto wakeUp = lock == nullptr
                                ? std::nullopt
                                : lock->identity().convention->wakeUpOf(lock->name, m_options.prefix);
        if (wakeUp && wakeUp->way == WakeUp::Way::Channel) {
            channels.push_back(wakeUp->name);
        } else if (lock != nullptr && lock->identity().token) {
            channels.push_back(channelOfLock(m_options.prefix + lock->name));
        } else {
            continue;
        }
        locks.push_back(lock);
    }
    // Where they cannot be counted they stay unknown, which is no fault of the lock's reading.
    if (const auto counts = channels.empty() ? std::vector<std::size_t>() : inspector().subscribers(channels)) {
        for (std::size_t i = 0; i < locks.size(); ++i) {
            locks[i]->evidence.waiters = (*counts)[i];
        }
    }
}

// One whose keys cannot be counted may be, and one that the server lacks is not.
bool LockReader::isInUse(std::uint32_t database) const {
    const auto server = m_databases.at(database).inspector->describe();
    return server ? server->nodes.front().stats.value_or(NodeStats()).keys != 0U
                  : server.error().code != ErrorCode::InvalidArgument;
}

std::optional<bool> LockReader::isValueMissing(const LockReport& lock) const {
    const std::string key = lock.identity().guards.value_or("");
    const auto facts = m_databases.at(lock.valueDatabase).inspector->facts({&key, 1}, Detail::Expiry).front();
    return facts ? std::optional(!*facts) : std::nullopt;
}

LockReport LockReader::reportOf(const LockNames& names, const std::string& name, const Head& head,
                                LockIdentity identity) const {
    const Recipe* recipe = identity.recipe ? names.recipes().named(*identity.recipe) : nullptr;
    LockReport report{.name = name,
                      .title = names.conventions().masks.displayText(name),
                      .head = head,
                      .evidence = {.identity = std::move(identity),
                                   .ttl = head.facts.ttl,
                                   .hidesTtl = head.facts.hidesTtl,
                                   .tick = m_tick},
                      .database = m_options.database};
    if (recipe != nullptr) {
        // Too narrow a guess would make a leftover of a lock whose holder is at work.
        report.evidence.refreshWindow =
            recipe->settings.refreshAt.value_or(std::max(recipe->refreshWindow(), m_options.refreshWindow));
    }
    return report;
}

void LockReader::addGuardedValues(const std::vector<LockReport*>& locks,
                                  std::optional<std::uint32_t> database) const {
    std::vector<std::string> keys;
    std::ranges::transform(locks, std::back_inserter(keys),
                           [](const LockReport* lock) { return lock->identity().guards.value_or(""); });
    auto facts = m_databases.at(database).inspector->facts(keys, Detail::Expiry);
    for (std::size_t i = 0; i < facts.size(); ++i) {
        using State = GuardedValue::State;
        const KeyFacts* present = presentIn(facts[i]);
        const State absent = facts[i] ? State::Missing : State::Unknown;
        locks[i]->evidence.value = present != nullptr
                                       ? GuardedValue{State::Present, present->ttl, present->hidesTtl}
                                       : GuardedValue{absent};
        locks[i]->evidence.value.problem = facts[i] ? std::nullopt : std::optional(facts[i].error());
        locks[i]->valueDatabase = database;
    }
}

} // namespace herdlock::ops
