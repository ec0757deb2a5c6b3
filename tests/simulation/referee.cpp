#include "tests/simulation/referee.h"

#include "herdlock/guard/lock_token.h"

#include <algorithm>
#include <iostream>

namespace herdlock::simulation {
namespace {

bool owns(const Actor& actor, std::optional<std::size_t> tenure) {
    return std::ranges::count(actor.tenures, tenure) > 0;
}

} // namespace

Referee::Referee(Scheduler& scheduler, Store& store, const Policy& policy, std::uint64_t seed, bool tracing)
    : m_scheduler(scheduler), m_store(store), m_policy(policy), m_seed(seed), m_tracing(tracing) {}

void Referee::trace(std::string_view what, std::string_view about) const {
    if (m_tracing) {
        const Actor& actor = m_scheduler.actor();
        std::cout << m_scheduler.since({}).count() << " ms\thost " << actor.host << " thread " << actor.number
                  << '\t' << what << ' ' << about << '\n';
    }
}

void Referee::require(bool kept, int promise, std::string_view otherwise) const {
    if (!kept) {
        std::cout << "Promise " << promise << " is broken: " << otherwise << ". To see how: simulate --replay "
                  << m_seed << '\n'
                  << std::flush;
        // The other threads are held in the middle of the guard, and cannot be unwound.
        std::_Exit(1);
    }
}

void Referee::countRequest() {
    require(++m_requests < 200'000, 4, "the schedule does not end");
}

void Referee::review(Cause cause) {
    countRequest();
    ++m_steps;
    for (auto& [name, key] : m_keys) {
        reviewValue(name, key, cause);
        reviewLock(name, key, cause);
    }
    reviewWaits();
}

void Referee::reviewLock(const std::string& name, Key& key, Cause cause) {
    const auto lock = m_store.read("lock:" + name).value();
    const auto token = lock ? LockToken::parse(lock->value.bytes) : std::nullopt;
    const bool wasForeign = !key.tenure && !key.unlockedSince && m_steps > 1;
    require(!wasForeign || cause != Cause::Host || (lock && !token), 2, "a foreign lock was removed");
    key.unlockedSince = lock ? std::nullopt : std::optional(key.unlockedSince.value_or(m_scheduler.now()));
    if (const auto before = key.tenure; before && (!token || token->id != m_tenures[*before].token)) {
        reviewLoss(key, *before, cause);
    }
    if (!lock || !token) {
        return;
    }
    require(lock->ttl && *lock->ttl <= m_lease + m_store.capabilities().tick, 4,
            "a lock would outlive its holder by more than a lease");
    if (!key.tenure) {
        Actor& actor = m_scheduler.actor();
        key.tenure = actor.unused = actor.tenures.emplace_back(m_tenures.size());
        m_tenures.push_back({token->id, actor.host, m_scheduler.now(), key.value});
    }
}

void Referee::reviewLoss(Key& key, std::size_t lost, Cause cause) {
    const Tenure& tenure = m_tenures[lost];
    const Actor& actor = m_scheduler.actor();
    key.tenure.reset();
    if (cause == Cause::Time) {
        const bool excused = m_hosts[tenure.host].troubledSince(tenure.since) ||
                             m_scheduler.since(tenure.since) >= m_policy.longestGeneration;
        require(!tenure.generating || excused, 1, "a lock expired under a holder that was alive and at work");
    } else if (cause == Cause::Host && !actor.invalidating) {
        require(owns(actor, lost), 2, "a holder removed another's lock");
        require(!tenure.generating, 1, "a lock was given up in mid-generation");
    } else {
        key.sparedUntil = {};
    }
}

void Referee::reviewValue(const std::string& name, Key& key, Cause cause) {
    const auto entry = m_store.read(name).value();
    const auto present = entry ? std::optional<std::size_t>(std::stoul(entry->value.bytes)) : std::nullopt;
    const auto before = std::exchange(key.value, present);
    key.valueTtl = entry ? entry->ttl : Ttl();
    const Actor& actor = m_scheduler.actor();
    if (!present) {
        require(!before || cause != Cause::Host || actor.invalidating ||
                    owns(actor, m_generations[*before].tenure),
                2, "a holder removed another's value");
        return;
    }
    Generation& generation = m_generations[*present];
    if (present != before) {
        require(generation.tenure.has_value(), 6, "a value was stored without the lock");
        require(!before || m_generations[*before].tenure < generation.tenure, 2,
                "an earlier holder overwrote a later holder's value");
        generation.slipped = key.tenure != generation.tenure && m_store.capabilities().keepsFlags;
    }
    // The stated limit: between steps 3 and 4, and for good if the holder is cut off just there.
    const bool excused =
        generation.slipped && (!generation.concluded || m_hosts[generation.actor->host].lastCut >=
                                                            m_tenures[generation.tenure.value_or(0)].since);
    require(generation.version >= key.invalidated || excused, 3, "a generation outlived an invalidation");
}

void Referee::reviewWaits() {
    const Instant now = m_scheduler.now();
    for (const Call& call : m_calls) {
        const Host& itsHost = m_hosts[call.actor->host];
        if (call.generating || itsHost.pausedUntil >= call.started) {
            continue;
        }
        require(now <= std::max(call.started + m_policy.waitLimit, call.waitingSince), 4,
                "a wait ran past its limit");
        const Instant unlocked = std::max(m_keys[call.key].unlockedSince.value_or(now), call.waitingSince);
        // After a cut, it may be queueing behind local generations.
        require(itsHost.lastCut != Instant::min() || now - unlocked <= m_lease, 4,
                "a caller went on waiting for a lock that had gone");
    }
    for (const auto& [number, each] : m_hosts) {
        require(neededFor("a", number) != "b" || neededFor("b", number) != "a", 4,
                "two threads waited for each other");
    }
}

std::optional<std::string> Referee::neededFor(const std::string& key, std::size_t host) {
    const auto tenure = m_keys[key].tenure;
    if (!tenure || m_tenures[*tenure].host != host || m_hosts[host].troubledSince({}) ||
        m_keys[key].version > 0 || m_scheduler.since(m_tenures[*tenure].since) >= m_policy.longestGeneration) {
        return std::nullopt;
    }
    const auto outer = std::ranges::find_if(m_calls, [&](const Call& call) {
        return call.key == key && call.generating && owns(*call.actor, tenure);
    });
    const auto inner = outer == m_calls.end() ? outer : std::ranges::find(m_calls, outer->actor, &Call::actor);
    return inner != m_calls.end() && !inner->generating && inner->waitingSince < m_scheduler.now()
               ? std::optional(inner->key)
               : std::nullopt;
}

void Referee::noteCut() {
    countRequest();
    host().lastCut = m_scheduler.now();
    if (const auto unused = m_scheduler.actor().unused) {
        ++m_tenures[*unused].cuts;
    }
}

Referee::Call* Referee::currentCall(std::string_view key) {
    const auto innermost = std::ranges::find(m_calls, &m_scheduler.actor(), &Call::actor);
    return innermost != m_calls.end() && innermost->key == key ? &*innermost : nullptr;
}

void Referee::noteRead(std::string_view key) {
    if (Call* call = currentCall(key)) {
        call->hadValue = m_keys[call->key].value.has_value();
    }
}

void Referee::noteEvent(const Observation& observation) {
    Actor& actor = m_scheduler.actor();
    if (observation.event == Event::Outage) {
        actor.sawOutage = true;
        const auto unused = std::exchange(actor.unused, std::nullopt);
        require(!unused || m_tenures[*unused].cuts > 1 || m_keys[std::string(observation.key)].tenure != unused,
                4, "one lost reply left a lock without a holder");
    } else if (const auto last = std::exchange(actor.generation, std::nullopt)) {
        m_generations[*last].concluded = true;
        review(Cause::Time);
    }
}

Referee::CallId Referee::beginFetch(const std::string& key) {
    trace("fetches", key);
    Actor& actor = m_scheduler.actor();
    actor.sawOutage = false;
    for (Generation& generation : m_generations) {
        generation.nests |= generation.running && generation.actor == &actor;
    }
    const Instant now = m_scheduler.now();
    return m_calls.insert(m_calls.begin(),
                          {key, &actor, now, now, m_keys[key].invalidated, host().invalidated[key]});
}

void Referee::endFetch(CallId call, const Result<Fetched>& result) {
    trace(result ? "gets value" : "gets ErrorCode",
          result ? result->value.bytes : std::to_string(static_cast<int>(result.error().code)));
    require(result || !call->hadValue, 5, "a caller that had the old value got an error");
    if (result) {
        const Generation& generation = m_generations[std::stoul(result->value.bytes)];
        // In an outage, a host knows only of its own invalidations.
        const int least = generation.tenure ? call->leastVersion : call->leastLocalVersion;
        require(generation.version >= least || generation.slipped, 3,
                "a caller got a value from before an invalidation");
    }
    const bool ownKey = std::ranges::any_of(m_generations, [&](const Generation& outer) {
        return outer.running && outer.actor == call->actor && outer.key == call->key;
    });
    require(!ownKey || host().pausedUntil >= call->started || m_scheduler.now() == call->started, 4,
            "a generator waited for itself");
    // A lock that it took and did not use has been released, or passed to a background thread.
    call->actor->unused.reset();
    m_calls.erase(call);
}

std::size_t Referee::beginGeneration(const std::string& key) {
    trace("starts generation", std::to_string(m_generations.size()));
    Actor& actor = m_scheduler.actor();
    const Generation generation{key, &actor, m_keys[key].version, m_scheduler.now(),
                                std::exchange(actor.unused, std::nullopt)};
    if (const auto tenure = generation.tenure) {
        reviewLockedStart(generation, m_tenures[*tenure]);
    } else {
        reviewLocalStart(generation);
    }
    if (Call* call = currentCall(key)) {
        call->generating = true;
    }
    m_generations.push_back(generation);
    return m_generations.size() - 1;
}

void Referee::reviewLockedStart(const Generation& generation, Tenure& tenure) {
    const Key& key = m_keys[generation.key];
    const bool fresh = key.value && key.value == tenure.valueThen && key.valueTtl > m_policy.refreshAt;
    require(!fresh || m_policy.strategy == Strategy::XFetch, 1,
            "a value that had just been stored was generated again");
    require(m_scheduler.now() >= key.sparedUntil ||
                m_hosts[key.sparedBy].troubledSince(key.sparedUntil - m_policy.backOff) ||
                key.tenure != generation.tenure,
            5, "a sick origin was called again during the back-off");
    tenure.generating = true;
}

void Referee::reviewLocalStart(const Generation& generation) {
    const Actor& actor = *generation.actor;
    require(actor.sawOutage, 1, "a generation ran without the lock");
    require(m_policy.outage == Outage::GenerateLocally, 6, "a generation ran in an outage, against the policy");
    std::size_t busy = 1;
    for (const Generation& other : m_generations) {
        if (other.running && !other.tenure && other.actor->host == actor.host) {
            const bool leftBehind = host().invalidated[other.key] > 0 ||
                                    m_scheduler.since(other.since) >= m_policy.longestGeneration;
            require(other.key != generation.key || leftBehind, 6, "one host generated a key twice at once");
            busy += other.nests ? 0 : 1;
        }
    }
    require(busy <= m_policy.localGenerations, 6, "more local generations ran at once than the cap");
}

void Referee::endGeneration(std::size_t number, bool sick) {
    trace(sick ? "fails generation" : "ends generation", std::to_string(number));
    Generation& generation = m_generations[number];
    generation.running = false;
    m_scheduler.actor().generation = number;
    if (Call* call = currentCall(generation.key)) {
        call->generating = false;
        call->waitingSince = m_scheduler.now();
    }
    if (const auto tenure = generation.tenure) {
        m_tenures[*tenure].generating = false;
        if (Key& key = m_keys[generation.key]; sick && key.tenure == tenure) {
            key.sparedUntil = m_scheduler.now() + m_policy.backOff;
            key.sparedBy = generation.actor->host;
        }
    }
}

int Referee::beginInvalidation(const std::string& key) {
    trace("invalidates", key);
    m_scheduler.actor().invalidating = true;
    return ++m_keys[key].version;
}

void Referee::endInvalidation(const std::string& key, int version, bool succeeded) {
    trace(succeeded ? "has invalidated" : "could not invalidate", key);
    m_scheduler.actor().invalidating = false;
    host().invalidated[key] = std::max(host().invalidated[key], version);
    m_keys[key].invalidated = std::max(m_keys[key].invalidated, succeeded ? version : 0);
    review(Cause::Time);
}

} // namespace herdlock::simulation
