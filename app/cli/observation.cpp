#include "app/cli/observation.h"

#include <QJsonArray>

namespace herdlock::cli {

void Observation::addTo(CLI::App& verb, Context& context) {
    addDuration(verb, "--observe", duration, "How long to watch before judging (2s)");
    addDuration(verb, "--expect", context.expect,
                "How long a generation may take (the recipe's, the convention's, or 20s)");
    verb.add_flag("--deep", deep, "Also find Symfony and Redisson locks, whatever their names");
}

void Observation::run(ops::Session& session, const std::function<bool()>& look) const {
    Clock& clock = *session.clock();
    if (!look()) {
        return;
    }
    // Counted from the first look, so that a lock has been watched for at least this long.
    const Instant end = clock.now() + duration.value_or(2s);
    while (clock.now() < end && clock.sleepUntil(std::min(clock.now() + 500ms, end + 1ms), {}) && look()) {
    }
}

QJsonObject jsonOf(const ops::LockReport& lock) {
    const ops::LockIdentity& identity = lock.identity();
    return {{"lock", ops::shown(lock.name)},
            {"guards", identity.guards ? QJsonValue(ops::shown(*identity.guards)) : QJsonValue()},
            {"convention", identity.convention->name},
            {"holder", jsonOf(identity.holder)},
            {"ttl_ms", jsonOf(lock.evidence.ttl)},
            {"ttl_known", !lock.evidence.hidesTtl},
            {"age_ms", jsonOf(lock.evidence.watched ? Ttl(lock.evidence.age) : std::nullopt)},
            {"verdict", nameOf(lock.verdict())},
            {"blocking", lock.judgement.blocking},
            {"reasons", QJsonArray::fromStringList(lock.judgement.reasons)},
            {"instance", jsonOf(identity.instance)},
            {"node", lock.node}};
}

std::vector<Error> gapsOf(const ScanSummary& sweep, const ops::LockSnapshot& snapshot) {
    auto gaps = sweep.gaps.empty() ? snapshot.unreadable : sweep.gaps;
    if (sweep.endedEarly) {
        gaps.push_back(
            {ErrorCode::TooBig, "It stops at " + std::to_string(ops::LockTracker::mostLocks) + " locks."});
    }
    return gaps;
}

void prepareToJudge(ops::Session& session) {
    const auto recipes = session.recipes().reload();
    for (const auto& broken : recipes->broken) {
        warn(broken.message);
    }
    std::ranges::for_each(session.conventions().current()->broken, warn);
}

} // namespace herdlock::cli
