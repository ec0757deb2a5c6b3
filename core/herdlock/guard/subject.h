#pragma once

#include "herdlock/guard/client.h"
#include "herdlock/guard/cost_table.h"
#include "herdlock/guard/event_counters.h"
#include "herdlock/guard/recent_ttls.h"

namespace herdlock {

/// One policy on one client: what a guard shares with its leases, which may outlive it. Thread-safe.
struct Scope {
    /// Fails for a policy that makes no sense.
    static Result<std::shared_ptr<Scope>> of(std::shared_ptr<Client> client, const Policy& policy,
                                             Observer observer = {});

    Scope(std::shared_ptr<Client> host, ResolvedPolicy checked, Observer observer);

    /// Under XFetch, another one for each call.
    [[nodiscard]] Window drawWindow(std::string_view key) const;
    /// True if the server is away, or takes no writes. Any other error is the caller's to mend.
    bool noteIfOutage(std::string_view key, const Error& error);

    const std::shared_ptr<Client> client;
    const ResolvedPolicy resolved;
    EventCounters counters;
    const std::unique_ptr<CostTable> costs;       ///< Null unless the policy goes by measured times.
    const std::unique_ptr<RecentTtls> recentTtls; ///< Null where a TTL comes with the value for nothing.
};

/// One key in a scope.
struct Subject {
    /// Fails if the server could not hold the key or its lock.
    static Result<Subject> of(std::shared_ptr<Scope> scope, std::string_view key);

    [[nodiscard]] Store& store() const { return *scope->client->store; }
    [[nodiscard]] Clock& clock() const { return *scope->client->clock; }
    [[nodiscard]] SingleFlight& flights() const { return scope->client->flights; }
    [[nodiscard]] const ResolvedPolicy& resolved() const { return scope->resolved; }
    [[nodiscard]] const Policy& policy() const { return scope->resolved.policy; }

    void note(Event event, Millis took = {}, const Error* cause = nullptr) const {
        scope->counters.note({event, key, took, cause});
    }

    std::shared_ptr<Scope> scope;
    std::string key;
    std::string lock;
};

} // namespace herdlock
