#include "ops/actions/fetch.h"

#include "ops/sources/origin.h"

namespace herdlock::ops {

Result<Fetched> fetch(const Session& session, const FetchRequest& request, const std::stop_token& cancel) {
    Policy policy = request.settings.policy(session.lockNames().of(request.key));
    policy.strategy = request.strategy;
    policy.waitLimit = request.waitLimit.value_or(policy.waitLimit);
    policy.outage = request.outage;
    policy.backOff = request.backOff.value_or(policy.backOff);
    policy.cost = request.cost;
    policy.beta = request.beta;
    const auto origin = Origin::of(CommandSource{request.command}, {});
    // The command is left to finish if the lease is lost: the script still needs its value.
    const auto generate = [&](const std::stop_token& /*leaseLost*/) {
        return origin->ask({{{"key", request.key}}, policy.longestGeneration, cancel})
            .map_error([](Error error) { return error; })
            .and_then([&](std::string output) {
                return request.settings.encode(std::move(output), session.client()->store->capabilities());
            });
    };
    return Guard(session.client(), policy).fetch(request.key, generate, cancel);
}

} // namespace herdlock::ops
