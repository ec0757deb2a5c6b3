#include "herdlock/guard/subject.h"

namespace herdlock {

Result<std::shared_ptr<Scope>> Scope::of(std::shared_ptr<Client> client, const Policy& policy,
                                         Observer observer) {
    return Terms::from(policy, client->store->capabilities()).map([&](Terms terms) {
        return std::make_shared<Scope>(std::move(client), std::move(terms), std::move(observer));
    });
}

Scope::Scope(std::shared_ptr<Client> host, Terms checked, Observer observer)
    : client(std::move(host)),
      terms(std::move(checked)),
      tally(std::move(observer)),
      costs(terms.policy.strategy == Strategy::XFetch && !terms.policy.cost ? std::make_unique<CostTable>()
                                                                            : nullptr) {}

Window Scope::drawWindow(std::string_view key) const {
    return terms.window(costs ? costs->estimate(key) : terms.policy.cost, client->clock->chance());
}

bool Scope::noteIfOutage(std::string_view key, const Error& error) {
    const bool isOutage = error.code == ErrorCode::Unreachable || error.code == ErrorCode::ReadOnly ||
                          error.code == ErrorCode::ServerFault;
    if (isOutage) {
        tally.note({.event = Event::Outage, .key = key, .cause = &error});
    }
    return isOutage;
}

Result<Subject> Subject::of(std::shared_ptr<Scope> scope, std::string_view key) {
    const Store& store = *scope->client->store;
    std::string lock = scope->terms.lockName.lockOf(key);
    return store.checkKey(key).and_then([&] { return store.checkKey(lock); }).map([&] {
        return Subject{std::move(scope), std::string(key), std::move(lock)};
    });
}

} // namespace herdlock
