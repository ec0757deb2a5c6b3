#include "herdlock/guard/subject.h"

namespace herdlock {

Result<std::shared_ptr<Scope>> Scope::of(std::shared_ptr<Client> client, const Policy& policy,
                                         Observer observer) {
    return ResolvedPolicy::from(policy, client->store->capabilities()).map([&](ResolvedPolicy resolved) {
        return std::make_shared<Scope>(std::move(client), std::move(resolved), std::move(observer));
    });
}

Scope::Scope(std::shared_ptr<Client> host, ResolvedPolicy checked, Observer observer)
    : client(std::move(host)),
      resolved(std::move(checked)),
      counters(std::move(observer)),
      costs(resolved.policy.strategy == Strategy::XFetch && !resolved.policy.cost
                ? std::make_unique<CostTable>()
                : nullptr),
      recentTtls(client->store->capabilities().peekIsCheaper ? std::make_unique<RecentTtls>() : nullptr) {}

Window Scope::drawWindow(std::string_view key) const {
    return resolved.window(costs ? costs->estimate(key) : resolved.policy.cost, client->clock->chance());
}

bool Scope::noteIfOutage(std::string_view key, const Error& error) {
    const bool isOutage = error.code == ErrorCode::Unreachable || error.code == ErrorCode::ReadOnly ||
                          error.code == ErrorCode::ServerFault;
    if (isOutage) {
        counters.note({.event = Event::Outage, .key = key, .cause = &error});
    }
    return isOutage;
}

Result<Subject> Subject::of(std::shared_ptr<Scope> scope, std::string_view key) {
    const Store& store = *scope->client->store;
    std::string lock = scope->resolved.lockName.lockOf(key);
    return store.checkKey(key).and_then([&] { return store.checkKey(lock); }).map([&] {
        return Subject{std::move(scope), std::string(key), std::move(lock)};
    });
}

} // namespace herdlock
