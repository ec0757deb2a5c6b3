#pragma once

#include "herdlock/guard/guard.h"
#include "herdlock/store/store.h"
#include "tests/simulation/scheduler.h"

#include <list>

namespace herdlock::simulation {

/// Watches the store, the origin and the callers, and ends the program when a promise is broken. It knows the
/// promises and their stated limits, and nothing of how the guard keeps them.
class Referee {
public:
    /// What may have changed the store since the last look.
    enum class Cause { Time, Host, Accident };

    /// One fetch.
    struct Call {
        std::string key;
        Actor* actor;
        Instant started;
        Instant waitingSince;
        int leastVersion;      ///< By the invalidations that had ended when it began.
        int leastLocalVersion; ///< The same, counting those that its own host merely tried.
        bool generating = false;
        bool hadValue = false; ///< At its last read.
    };
    using CallId = std::list<Call>::iterator;

    /// The policy must name its lease and refresh window.
    Referee(Scheduler& scheduler, Store& store, const Policy& policy, std::uint64_t seed, bool tracing);

    void trace(std::string_view what, std::string_view about) const;
    /// After every step.
    void review(Cause cause);

    void notePause(Millis pause) {
        host().pausedUntil = std::max(host().pausedUntil, m_scheduler.now() + pause);
    }
    void noteCut();
    void noteRead(std::string_view key);
    void noteEvent(const Observation& observation);

    CallId beginFetch(const std::string& key);
    void endFetch(CallId call, const Result<Fetched>& result);
    /// Gives the generation's number, which is also its value.
    std::size_t beginGeneration(const std::string& key);
    /// `sick` if it failed without having been asked to stop.
    void endGeneration(std::size_t number, bool sick);
    /// Changes the key's data at the origin, and gives their version.
    int beginInvalidation(const std::string& key);
    void endInvalidation(const std::string& key, int version, bool succeeded);

private:
    struct Host {
        [[nodiscard]] bool troubledSince(Instant start) const {
            return std::max(pausedUntil, lastCut) >= start;
        }

        Instant pausedUntil = Instant::min();
        Instant lastCut = Instant::min();
        std::map<std::string, int> invalidated;
    };
    /// One holding of a lock.
    struct Tenure {
        std::string token;
        std::size_t host;
        Instant since;
        std::optional<std::size_t> valueThen;
        bool generating = false;
        int cuts = 0; ///< Before its generation.
    };
    struct Generation {
        std::string key;
        const Actor* actor;
        int version;
        Instant since;
        std::optional<std::size_t> tenure; ///< Nothing in an outage.
        bool running = true;
        bool nests = false;     ///< It may have lent its place under the cap to the key that it fetched.
        bool slipped = false;   ///< Written in four steps, after its lock had gone.
        bool concluded = false; ///< Its holder has said how it ended.
    };
    struct Key {
        int version = 0;
        int invalidated = 0;
        std::optional<std::size_t> tenure; ///< Of the lock that is in the store.
        std::optional<std::size_t> value;  ///< The generation that is in the store.
        Ttl valueTtl;
        std::optional<Instant> unlockedSince;
        Instant sparedUntil{};
        std::size_t sparedBy = 0;
    };

    Host& host() { return m_hosts[m_scheduler.actor().host]; }
    Call* currentCall(std::string_view key);
    void require(bool kept, int promise, std::string_view otherwise) const;
    void countRequest();
    void reviewLock(const std::string& name, Key& key, Cause cause);
    void reviewLoss(Key& key, std::size_t lost, Cause cause);
    void reviewValue(const std::string& name, Key& key, Cause cause);
    void reviewWaits();
    /// The key that a caller on this host has been waiting for, while it generates `key` under a sound lock.
    std::optional<std::string> neededFor(const std::string& key, std::size_t host);
    void reviewLockedStart(const Generation& generation, Tenure& tenure);
    void reviewLocalStart(const Generation& generation);

    Scheduler& m_scheduler;
    Store& m_store;
    const Policy& m_policy;
    const Millis m_lease = m_policy.lease.value_or(0ms);
    const std::uint64_t m_seed;
    const bool m_tracing;
    std::size_t m_steps = 0;
    std::size_t m_requests =
        0; ///< Also those that were lost, on which a caller can spin while time stands still.
    std::map<std::string, Key, std::less<>> m_keys{{"a", {}}, {"b", {}}};
    std::map<std::size_t, Host> m_hosts;
    std::vector<Tenure> m_tenures;
    std::vector<Generation> m_generations;
    std::list<Call> m_calls;
};

} // namespace herdlock::simulation
