#include "actions/regenerate/fetch.h"

#include "actions/regenerate/format_guard.h"
#include "catalog/sources/command_arguments.h"
#include "catalog/sources/origin.h"
#include "herdlock/guard/lock_attempt.h"
#include "monitor/queries/family_sample.h"

namespace herdlock::ops {
namespace {

Policy policyOf(const Session& session, const FetchRequest& request) {
    Policy policy = request.settings.policy(session.lockNames().of(request.key));
    policy.strategy = request.strategy;
    policy.waitLimit = request.waitLimit.value_or(policy.waitLimit);
    policy.outage = request.outage;
    policy.backOff = request.backOff.value_or(policy.backOff);
    policy.cost = request.cost;
    policy.beta = request.beta;
    return policy;
}

std::optional<ValueSample> sampleFor(const Session& session, const std::string& key,
                                     const std::stop_token& cancel) {
    // With the server away there is no value to harm.
    if (const auto old = session.client()->store->peek(key).value_or(std::nullopt)) {
        return ValueSample{.key = key, .format = Format::of(*old, true)};
    }
    // An application's own read-through cannot afford a listing for each miss.
    if (!fetchNeedsApproval(session.profile())) {
        return std::nullopt;
    }
    FamilySampler sampler(session.lockNames());
    sampler.want(key, false, true);
    sampler.read(session.inspector(), cancel);
    const auto family = sampler.of(key);
    return family ? family->value : std::nullopt;
}

Result<Value> generate(const Session& session, const FetchRequest& request, Millis timeout,
                       const std::stop_token& cancel) {
    const Store& store = *session.client()->store;
    const auto sample = sampleFor(session, request.key, cancel);
    const Placeholders captures{{"key", request.key}};
    return Origin::of(CommandSource{request.command}, {})
        ->ask({captures, timeout, cancel})
        .map_error([](Error error) { return error; })
        .and_then([&](std::string output) {
            return valueOfOutput(std::move(output), request.settings, captures, store.capabilities(), sample);
        })
        .and_then([&](Value value) -> Result<Value> {
            const auto readable =
                sample ? checkSameFormat(request.settings, request.key, *sample, Format::of(value, true))
                       : Planned<void>();
            return readable ? Result<Value>(std::move(value))
                            : failure(ErrorCode::WrongType, readable.error().message);
        });
}

Planned<Fetched> readThrough(const Session& session, const FetchRequest& request,
                             const std::stop_token& cancel) {
    const Policy policy = policyOf(session, request);
    // The command is left to finish if the lease is lost: the script still needs its value.
    const auto generator = [&](const std::stop_token& /*leaseLost*/) {
        return generate(session, request, policy.longestGeneration, cancel);
    };
    return Guard(session.client(), policy).fetch(request.key, generator, cancel).map_error(Outcome::of);
}

Outcome outcomeOf(const Fetched& fetched) {
    if (fetched.problem) {
        return Outcome::of(*fetched.problem);
    }
    if (fetched.source == Fetched::Source::Generated) {
        return {Outcome::Kind::Regenerated,
                QObject::tr("Stored %1.").arg(displaySize(fetched.value.bytes.size()))};
    }
    return fetched.source == Fetched::Source::Unstored
               ? Outcome{Outcome::Kind::Fenced, QObject::tr("The value was not stored.")}
               : Outcome{Outcome::Kind::Fresh, QObject::tr("The cached value was used, and none was stored.")};
}

} // namespace

bool fetchNeedsApproval(const Profile& profile) {
    return profile.production && !profile.readOnly;
}

std::optional<Value> freshValue(const Session& session, const FetchRequest& request) {
    auto read = Scope::of(session.client(), policyOf(session, request)).and_then([&](const auto& scope) {
        return look(*session.client()->store, request.key, scope->drawWindow(request.key));
    });
    return read && read->fresh ? std::move(read->value) : std::nullopt;
}

QString accountOf(const FetchRequest& request) {
    return Recipe{.source = CommandSource{request.command}}.account();
}

Planned<Fetched> fetch(const Session& session, const FetchRequest& request, const Approval& approval,
                       const std::stop_token& cancel) {
    if (const auto spelt = checkTypedCommand(request.command); !spelt) {
        return tl::unexpected(Outcome::of(spelt.error()));
    }
    if (!fetchNeedsApproval(session.profile())) {
        return readThrough(session, request, cancel);
    }
    return checkRebuildable(session.lockNames(), request.key).and_then([&] {
        std::optional<Fetched> given;
        const Outcome outcome =
            auditedWrite(session, {"fetch", request.key, accountOf(request)}, approval, [&](qint64) {
                auto fetched = readThrough(session, request, cancel);
                return fetched ? outcomeOf(given.emplace(std::move(*fetched))) : fetched.error();
            });
        return given ? Planned<Fetched>(std::move(*given)) : tl::unexpected(outcome);
    });
}

} // namespace herdlock::ops
