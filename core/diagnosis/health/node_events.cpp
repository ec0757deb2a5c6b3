#include "diagnosis/health/node_events.h"

#include <algorithm>

namespace herdlock::ops {
namespace {

using Reading = NodeEvents::Reading;

constexpr Millis lossLasts = 15min;
constexpr Millis refusalLasts = 5min;
/// An older reading says too little about when anything happened.
constexpr Millis oldestReading = 25h;
constexpr Millis oldestForRefusals = 15min;

Reading readingOf(const NodeStats& node, WallTime now) {
    const Totals totals = node.totals.value_or(Totals());
    Reading reading{
        now, node.life, node.uptime, node.keysByDatabase, node.lifetime, totals.expiries + totals.evictions};
    std::ranges::transform(node.replicas, std::back_inserter(reading.replicas), &Replica::name);
    return reading;
}

bool hasRestarted(const Reading& before, const Reading& now) {
    return now.life != before.life || now.uptime < before.uptime;
}

std::uint64_t keysIn(const Reading& reading, std::uint32_t database,
                     std::optional<std::int64_t> storedBeforeFlush) {
    const auto found = reading.keys.find(database);
    const std::uint64_t counted = found == reading.keys.end() ? 0 : found->second;
    const std::int64_t storedSince = reading.lifetime.itemsStored.value_or(0) - storedBeforeFlush.value_or(0);
    return storedBeforeFlush && storedSince >= 0 ? std::min(counted, static_cast<std::uint64_t>(storedSince))
                                                 : counted;
}

void noteRefusals(std::optional<Refused>& refused, std::int64_t count, WallTime from, WallTime now) {
    if (refused && now - refused->until > refusalLasts) {
        refused.reset();
    }
    if (count > 0 && now - from <= oldestForRefusals) {
        refused = Refused{count + (refused ? refused->count : 0), refused ? refused->from : from, now};
    }
}

} // namespace

void NodeEvents::note(const NodeStats& node, WallTime now) {
    noteRoundTrip(node.roundTrip, now);
    if (!node.keys) {
        return;
    }
    const Reading reading = readingOf(node, now);
    if (last && (now - last->at > oldestReading || now < last->at - 1min)) {
        *this = {};
    }
    const bool isNewLife = !last || hasRestarted(*last, reading);
    // A node starts with nothing refused.
    const Reading counted = isNewLife ? Reading{.at = now - node.uptime.value_or(24h)} : *last;
    noteRefusals(refusedClients, node.lifetime.refusedClients - counted.lifetime.refusedClients, counted.at,
                 now);
    noteRefusals(refusedWrites, node.lifetime.refusedWrites - counted.lifetime.refusedWrites, counted.at, now);
    if (change && now - change->noticed > 1min) {
        change.reset();
    }
    if (const auto before = std::exchange(last, reading)) {
        noteLosses(*before, reading, isNewLife);
        if (isNewLife) {
            noteRestart(*before, reading);
        }
        noteReplicas(*before, reading);
    }
    noteRefilling(reading);
    if (isNewLife) {
        memory.clear();
    }
    noteMemory(node.memoryTaken(), now);
}

void NodeEvents::noteLosses(const Reading& before, const Reading& now, bool hasRestarted) {
    constexpr std::uint64_t fewestKeys = 100;
    const auto& flushes = before.lifetime.flushes;
    const bool countsFlushes = flushes && now.lifetime.flushes >= flushes;
    const bool isFlushed = !hasRestarted && countsFlushes && now.lifetime.flushes > flushes;
    // Redis tells its keys before its flushes, so one can fall between the two.
    const bool mayBeFlushed =
        std::exchange(m_wasJustFlushed, isFlushed && !now.lifetime.itemsStored) || isFlushed;
    const auto wentByThemselves =
        static_cast<std::uint64_t>(std::max<std::int64_t>(now.expiredOrEvicted - before.expiredOrEvicted, 0));

    for (const auto& [database, had] : before.keys) {
        const auto stored = isFlushed ? before.lifetime.itemsStored : std::nullopt;
        const std::uint64_t has = keysIn(now, database, stored);
        // Redis does not say which database was flushed, so what has expired or was evicted is not put down to
        // that.
        const bool wereRemoved = stored || has + wentByThemselves < had / 2;
        const bool isSudden = mayBeFlushed || (!countsFlushes && now.at - before.at <= 1min);
        if (had >= fewestKeys && has < had / 2 && (hasRestarted || (wereRemoved && isSudden))) {
            KeyLoss loss{mayBeFlushed ? KeyLoss::Cause::Flush : KeyLoss::Cause::Unknown,
                         had,
                         has,
                         before.at,
                         now.at,
                         stored};
            loss.cause = hasRestarted ? KeyLoss::Cause::Restart : loss.cause;
            loss.occasion = now.life + "/" + std::to_string(now.lifetime.flushes.value_or(0));
            // A node that keeps crashing is measured against what it had at first.
            const auto earlier = losses.find(database);
            loss.before = earlier == losses.end() ? had : std::max(had, earlier->second.before);
            losses.insert_or_assign(database, loss);
        }
    }
}

void NodeEvents::noteRestart(const Reading& before, const Reading& now) {
    constexpr Millis clockSlack = 1min;
    NodeChange& restart = change.emplace(before.at, now.at, now.life);
    restart.isAnotherServer = now.uptime > now.at - before.at + clockSlack;
    for (const auto& [database, keys] : before.keys) {
        const auto loss = losses.find(database);
        const bool isLost = loss != losses.end();
        // After a flush, memcached still counts what it no longer has.
        restart.keysBefore += isLost && loss->second.until != now.at ? loss->second.now : keys;
        if (isLost && loss->second.until == now.at) {
            restart.emptiedDatabases.push_back(database);
        }
    }
    for (const auto& [database, keys] : now.keys) {
        restart.keysAfter += keys;
    }
}

void NodeEvents::noteRefilling(const Reading& now) {
    for (auto& [database, loss] : losses) {
        loss.now = keysIn(now, database, loss.itemsStored);
    }
    std::erase_if(losses, [&](const auto& entry) {
        return now.at - entry.second.until >= lossLasts || entry.second.now >= entry.second.before / 2;
    });
}

void NodeEvents::noteReplicas(const Reading& before, const Reading& now) {
    const auto isThere = [&](const std::string& name) { return std::ranges::count(now.replicas, name) > 0; };
    const auto isNew = [&](const std::string& name) { return std::ranges::count(before.replicas, name) == 0; };
    for (const std::string& name : before.replicas) {
        if (!isThere(name)) {
            lostReplicas.emplace(name, now.at);
        }
    }
    // One that comes back under another address takes the place of one that was lost.
    for (const std::string& name : now.replicas) {
        if (lostReplicas.erase(name) == 0 && isNew(name) && !lostReplicas.empty()) {
            lostReplicas.erase(lostReplicas.begin());
        }
    }
    std::erase_if(lostReplicas, [&](const auto& entry) { return now.at - entry.second >= lossLasts; });
}

// The last is always the latest reading. Those before it are a minute or more apart.
void NodeEvents::noteMemory(std::optional<std::uint64_t> bytes, WallTime now) {
    constexpr std::size_t mostReadings = 6;
    if (!bytes) {
        return;
    }
    if (memory.size() >= 2 && memory.back().at - memory[memory.size() - 2].at < 1min &&
        now - memory.back().at < 1min) {
        memory.pop_back();
    }
    memory.push_back({now, *bytes});
    while (memory.size() > mostReadings || (memory.size() > 2 && now - memory[1].at >= 5min)) {
        memory.pop_front();
    }
}

std::optional<Millis> NodeEvents::timeUntil(std::uint64_t memoryLimit) const {
    if (memory.size() < 2 || memory.back().bytes <= memory.front().bytes ||
        memory.back().at - memory.front().at < 1s) {
        return std::nullopt;
    }
    const auto left = static_cast<double>(memoryLimit - std::min(memory.back().bytes, memoryLimit));
    const auto time = (memory.back().at - memory.front().at) *
                      (left / static_cast<double>(memory.back().bytes - memory.front().bytes));
    return time < longestDuration ? std::optional(std::chrono::ceil<Millis>(time)) : std::nullopt;
}

void NodeEvents::noteRoundTrip(std::chrono::microseconds took, WallTime now) {
    // A distant server is slow all the time.
    if (took > fastestRoundTrip.emplace(std::min(fastestRoundTrip.value_or(took), took)) + 250ms) {
        stalls.push_back({now, std::chrono::floor<Millis>(took)});
    }
    std::erase_if(stalls, [&](const Stall& stall) { return now - stall.at > 1min; });
}

} // namespace herdlock::ops
