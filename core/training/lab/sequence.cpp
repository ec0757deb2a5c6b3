#include "training/lab/sequence.h"

#include <set>

namespace herdlock::ops::lab {
namespace {

using Kind = Step::Kind;

bool beginsRebuild(const Step& step) {
    return step.kind == Kind::Miss || step.kind == Kind::LockTaken || step.kind == Kind::CacheDown;
}

bool endsRequest(Kind kind, bool hasLock) {
    return kind == Kind::Hit || kind == Kind::Wakes || kind == Kind::GetsNothing || kind == Kind::Fails ||
           kind == Kind::Killed || kind == Kind::LockReleased || kind == Kind::Fenced ||
           kind == Kind::BacksOff || (kind == Kind::Stored && !hasLock);
}

/// The first to ask, the next to take its lock or else to ask, and one more who asks while they are at work.
std::vector<std::uint16_t> castOf(std::span<const Step> steps) {
    constexpr std::size_t mostClients = 3;
    const auto end = std::ranges::find(steps, Kind::Stored, &Step::kind);
    std::vector<std::uint16_t> cast;
    const auto admit = [&](const auto& plays, std::size_t most) {
        for (const Step& step : std::span(steps.begin(), end)) {
            if (cast.size() < most && plays(step) && std::ranges::count(cast, step.client) == 0) {
                cast.push_back(step.client);
            }
        }
    };
    admit([](const Step& step) { return step.kind == Kind::LockTaken; }, mostClients - 1);
    admit([](const Step& step) { return step.kind == Kind::Miss || step.kind == Kind::CacheDown; },
          mostClients);
    admit([](const Step& step) { return step.kind == Kind::Hit; }, mostClients);
    return cast;
}

std::pair<QString, QString> wordsFor(Kind kind) {
    switch (kind) {
    case Kind::Hit:
        return {QObject::tr("hit"), QObject::tr("%1 reads the key, and gets the cached value at once.")};
    case Kind::Miss:
        return {QObject::tr("miss"), QObject::tr("%1 reads the key, but it is missing.")};
    case Kind::LockTaken:
        return {QObject::tr("lock taken"), QObject::tr("%1 takes the lock, so it is the one to rebuild.")};
    case Kind::LockRefused:
        return {QObject::tr("lock refused"), QObject::tr("%1 asks for the lock, but another client has it.")};
    case Kind::LockRenewed:
        return {QObject::tr("lease set"), QObject::tr("%1 sets the time after which its lock ends by itself.")};
    case Kind::BacksOff:
        return {QObject::tr("back off"),
                QObject::tr("%1 stores nothing, and leaves the lock for a moment to spare the database.")};
    case Kind::LockReleased:
        return {QObject::tr("lock released"), QObject::tr("%1 releases the lock.")};
    case Kind::Waits:
        return {QObject::tr("wait"),
                QObject::tr("%1 waits for the holder's value, and leaves the database alone.")};
    case Kind::CallsOrigin:
        return {QObject::tr("query"), QObject::tr("%1 asks the database.")};
    case Kind::OriginAnswers:
        return {QObject::tr("answer"), QObject::tr("%1 gets the database's answer.")};
    case Kind::OriginFails:
        return {QObject::tr("error"), QObject::tr("%1 gets no answer from the database.")};
    case Kind::Stored:
        return {QObject::tr("store"), QObject::tr("%1 stores its value in the cache.")};
    case Kind::Fenced:
        return {QObject::tr("lock lost"),
                QObject::tr("%1 finds that the lock is no longer its own, so it stores nothing.")};
    case Kind::Wakes:
        return {QObject::tr("wake"), QObject::tr("%1 wakes, and reads the new value.")};
    case Kind::GetsNothing:
        return {QObject::tr("empty answer"),
                QObject::tr("%1 does not wait, and answers that the value is not there yet.")};
    case Kind::Fails:
        return {QObject::tr("fails"), QObject::tr("%1 gives up, and its user sees an error.")};
    case Kind::Killed:
        return {QObject::tr("killed"), QObject::tr("%1 is killed, and cannot release anything.")};
    case Kind::Stalled:
        return {QObject::tr("frozen"), QObject::tr("%1 freezes, and renews nothing until it wakes.")};
    case Kind::CacheDown:
        break;
    }
    return {QObject::tr("no answer"), QObject::tr("%1 reads the key, but the cache is down.")};
}

} // namespace

Sequence Sequence::of(const LaneFrame& lane, Millis from) {
    constexpr std::size_t mostSteps = 22;
    std::vector<Step> steps;
    for (const Sample& sample : lane.samples) {
        std::ranges::copy_if(sample.scene->steps, std::back_inserter(steps), [&](const Step& step) {
            return steps.empty() ? step.at >= from && beginsRebuild(step) : step.key == steps.front().key;
        });
    }
    const std::vector<std::uint16_t> cast = castOf(steps);
    std::set<std::uint16_t> actors;
    for (const Step& step : std::span(steps.begin(), std::ranges::find(steps, Kind::Stored, &Step::kind))) {
        if (beginsRebuild(step)) {
            actors.insert(step.client);
        }
    }
    Sequence sequence;
    std::set<std::uint16_t> done;
    std::set<std::uint16_t> holders;
    std::set<std::uint16_t> renewed;
    for (const Step& step : steps) {
        const bool isNew = std::ranges::count(sequence.clients, step.client) == 0;
        // One that goes on to take the lock, or to miss, is in the cast for that.
        const bool isAside = step.kind == Kind::Hit && actors.contains(step.client);
        if (std::ranges::count(cast, step.client) == 0 || done.contains(step.client) || isAside ||
            (step.kind == Kind::LockRenewed && !renewed.insert(step.client).second)) {
            continue;
        }
        if (isNew) {
            sequence.clients.push_back(step.client);
        }
        sequence.steps.push_back(step);
        if (step.kind == Kind::LockTaken) {
            holders.insert(step.client);
        }
        if (endsRequest(step.kind, holders.contains(step.client))) {
            done.insert(step.client);
        }
        if (done.size() == cast.size() || sequence.steps.size() == mostSteps) {
            break;
        }
    }
    return sequence;
}

QString nameOfClient(std::uint16_t client, const Setup& setup) {
    return std::cmp_equal(client, setup.clients) ? QObject::tr("The updater")
                                                 : QObject::tr("Client %1").arg(client + 1);
}

QString captionOf(Step::Kind kind) {
    return wordsFor(kind).first;
}

QString sentenceOn(const Step& step, const Setup& setup) {
    return wordsFor(step.kind).second.arg(nameOfClient(step.client, setup));
}

} // namespace herdlock::ops::lab
