#include "app/cli/observation.h"

#include "ops/locks/reason_text.h"

#include <QJsonArray>

namespace herdlock::cli {

void Observation::addTo(CLI::App& verb, Context& context) {
    addDuration(verb, "--observe", duration, "How long to watch before judging (2s)");
    addDuration(
        verb, "--expect", context.expect,
        "Declare, for this run, that known locks and those of the connection's lock name are held no longer");
    verb.add_flag("--deep", deep, "Also find locks by the shape of their values, whatever their names");
}

void Observation::run(ops::Session& session, const std::function<bool()>& look) const {
    // Counted from the first look, so that a lock has been watched for at least this long.
    if (look()) {
        runFor(duration.value_or(2s), session, look);
    }
}

void Observation::runFor(Millis time, ops::Session& session, const std::function<bool()>& look) {
    Clock& clock = *session.clock();
    const Instant end = clock.now() + time;
    while (clock.now() < end && clock.sleepUntil(std::min(clock.now() + 500ms, end + 1ms), {}) && look()) {
    }
}

QJsonObject jsonOf(const ops::LockReport& lock) {
    const ops::LockIdentity& identity = lock.identity();
    QJsonArray codes;
    std::ranges::transform(lock.judgement.reasons, std::back_inserter(codes),
                           [](ops::Reason reason) { return nameOf(reason); });
    const auto& takenAt = identity.takenAt;
    return {
        {"lock", ops::shown(lock.name)},
        {"kind", nameOf(identity.kind)},
        {"guards", identity.guards ? QJsonValue(ops::shown(*identity.guards)) : QJsonValue()},
        {"convention", identity.listedUnder().name},
        {"holder", jsonOf(identity.holder)},
        {"taken_at", takenAt ? ops::dateTimeOf(*takenAt).toUTC().toString(Qt::ISODateWithMs) : QJsonValue()},
        {"ttl_ms", jsonOf(lock.evidence.ttl)},
        {"ttl_known", !lock.evidence.hidesTtl},
        {"age_ms", jsonOf(Ttl(lock.evidence.age()))},
        {"verdict", nameOf(lock.verdict())},
        {"blocking", lock.judgement.blocking},
        {"reasons", QJsonArray::fromStringList(lock.reasons())},
        {"reason_codes", codes},
        {"instance", jsonOf(identity.instance)},
        {"node", lock.node},
        {"family", lock.family ? lock.family->title : QJsonValue()},
        {"family_size", lock.family ? static_cast<qint64>(lock.family->locks) : QJsonValue()}};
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
    session.recipes().reload();
    std::ranges::for_each(session.lockNames().brokenFiles(), warn);
}

} // namespace herdlock::cli
