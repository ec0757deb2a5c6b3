#include "actions/warming/warm_forecast.h"

namespace herdlock::ops {
namespace {

/// The keys that one source is to rebuild, and what is known of their size.
struct SourceShare {
    std::vector<const Target*> rebuilt{};
    std::size_t missing = 0;
    std::vector<std::string> cachedSamples{};
    std::optional<double> bytesPerKey{};
};

using SourceShares = std::map<const Builder*, SourceShare>;

SourceShares sharesOf(const WarmPlan& plan) {
    constexpr std::size_t mostSamples = 100;
    SourceShares shares;
    for (const Target& target : plan.targets) {
        SourceShare& share = shares[target.builder];
        if (plan.rebuilds(target)) {
            share.rebuilt.push_back(&target);
            share.missing += target.cached ? 0U : 1U;
        }
        if (target.cached && share.cachedSamples.size() < mostSamples) {
            share.cachedSamples.push_back(target.key);
        } else if (const auto* family = target.family.get(); share.cachedSamples.empty() && family != nullptr &&
                                                             family->value && !family->value->isDistant) {
            share.cachedSamples.push_back(family->value->key);
        }
    }
    std::erase_if(shares, [](const auto& each) { return each.second.rebuilt.empty(); });
    return shares;
}

std::optional<double> meanSizeOf(Inspector& inspector, std::span<const std::string> keys) {
    double bytes = 0;
    double count = 0;
    for (auto& found : inspector.facts(keys, Detail::Full)) {
        if (const KeyFacts* facts = presentIn(found); facts != nullptr && facts->size) {
            bytes += static_cast<double>(*facts->size);
            ++count;
        }
    }
    return count > 0 ? std::optional(bytes / count) : std::nullopt;
}

/// Runs the source for a few keys from all over the list, and stores nothing.
void trySource(const Session& session, WarmPlan& plan, const Builder& builder, SourceShare& share,
               std::size_t calls, const std::stop_token& stop) {
    // What either server adds to a key and its value, roughly.
    constexpr std::size_t overhead = 70;
    if (builder.recipe().isTrigger()) {
        plan.doubts +=
            QObject::tr("The trigger '%1' cannot be timed, because it stores.").arg(builder.recipe().name);
        return;
    }
    const auto origin = builder.openOrigin();
    WarmPlan::Timing timing{.keys = share.rebuilt.size()};
    std::size_t bytes = 0;
    QString failure;
    calls = std::min(calls, share.rebuilt.size());
    for (std::size_t call = 0; call < calls && !stop.stop_requested(); ++call) {
        const std::string& key = share.rebuilt[call * share.rebuilt.size() / calls]->key;
        const Instant started = session.clock()->now();
        if (const auto value = builder.generate(*origin, key, std::nullopt, stop)) {
            timing.total += session.clock()->now() - started;
            ++timing.calls;
            bytes += key.size() + value->bytes.size() + overhead;
        } else {
            failure = QObject::tr("The source was timed for %1, and failed. %2")
                          .arg(displayText(key), displayText(value.error()).section('\n', 0, 0));
        }
    }
    if (timing.calls == 0) {
        plan.doubts += failure;
        return;
    }
    plan.timings.push_back(timing);
    share.bytesPerKey =
        share.bytesPerKey.value_or(static_cast<double>(bytes) / static_cast<double>(timing.calls));
}

/// Of all nodes together.
struct MemoryRoom {
    /// Nothing unless every node has a limit, and tells it.
    static std::optional<MemoryRoom> of(const ServerInfo& server) {
        MemoryRoom room;
        for (const auto& [name, stats] : server.nodes) {
            const auto limit = stats ? stats->memoryLimit.value_or(0) : 0;
            const auto taken = stats ? stats->memoryTaken() : std::nullopt;
            if (limit == 0 || !taken) {
                return std::nullopt;
            }
            room.limit += limit;
            room.free += limit - std::min(*taken, limit);
            room.evicts = room.evicts && stats->evicts != Evicts::Nothing;
        }
        return room;
    }

    std::uint64_t limit = 0;
    std::uint64_t free = 0;
    bool evicts = true;
};

void checkMemory(WarmPlan& plan, const SourceShares& shares, const MemoryRoom& room) {
    double bytes = 0;
    std::size_t measured = 0;
    std::size_t unmeasured = 0;
    for (const auto& [builder, share] : shares) {
        bytes += share.bytesPerKey.value_or(0) * static_cast<double>(share.missing);
        (share.bytesPerKey ? measured : unmeasured) += share.missing;
    }
    if (const auto needed = static_cast<std::uint64_t>(bytes); needed > room.free) {
        QString consequence =
            needed > room.limit
                ? QObject::tr("They will not fit, so the run would evict the other keys and then its own.")
                : QObject::tr("They will not fit unless the server evicts other keys.");
        consequence =
            room.evicts
                ? consequence
                : QObject::tr(
                      "They will not fit, and the server evicts nothing, so it would refuse the application's writes too.");
        plan.warnings +=
            QObject::tr("The missing keys (%L1) need about %2 of memory, and %3 of %4 is free. %5")
                .arg(measured)
                .arg(displaySize(needed), displaySize(room.free), displaySize(room.limit), consequence);
    } else if (unmeasured > 0 && plan.lastFor) {
        plan.doubts +=
            QObject::tr(
                "Whether %1 will fit in the %2 of free memory is not known, because no value of theirs was seen.")
                .arg(displayKeyCount(unmeasured), displaySize(room.free));
    }
}

void checkTtls(WarmPlan& plan, Millis lastFor) {
    std::map<const Builder*, std::pair<std::size_t, Millis>> tooShort;
    for (const Target& target : plan.targets) {
        if (target.builder == nullptr || target.refusal) {
            continue;
        }
        const auto choice = target.ttl();
        const Ttl ifRebuilt = choice ? choice->ttl : target.builder->recipe().settings.ttl;
        if (const Ttl ttl = plan.rebuilds(target) ? ifRebuilt : target.cached.value_or(KeyFacts()).ttl;
            ttl && *ttl < lastFor) {
            auto& [keys, longest] = tooShort[target.builder];
            ++keys;
            longest = std::max(longest, ifRebuilt.value_or(0ms));
        }
    }
    for (const auto& [builder, share] : tooShort) {
        const QString& name = builder->recipe().name;
        plan.warnings +=
            QObject::tr(
                "The TTL%1 is too short: it is %2, so %3 will not last for %4. Set a longer TTL for this run, or warm again later.")
                .arg(name.isEmpty() ? QString() : QObject::tr(" for the recipe '%1'").arg(name),
                     displayText(share.second), displayKeyCount(share.first), displayText(lastFor));
    }
}

} // namespace

void addForecast(const Session& session, WarmPlan& plan, SourceTrials trials, const std::stop_token& stop) {
    constexpr std::size_t timedCalls = 3;
    constexpr std::uint64_t largeValue = 1U << 20U;
    if (plan.lastFor) {
        checkTtls(plan, *plan.lastFor);
    }
    SourceShares shares = sharesOf(plan);
    const auto server = plan.count(Need::Missing) > 0 ? session.inspector().describe() : ServerInfo();
    const auto room = server && !server->nodes.empty() ? MemoryRoom::of(*server) : std::nullopt;
    for (auto& [builder, share] : shares) {
        share.bytesPerKey = room ? meanSizeOf(session.inspector(), share.cachedSamples) : std::nullopt;
        const bool mayNotFit = room && !share.bytesPerKey && share.missing * largeValue > room->free;
        if (trials == SourceTrials::Timed) {
            trySource(session, plan, *builder, share, timedCalls, stop);
        } else if (mayNotFit && plan.lastFor && trials != SourceTrials::Never &&
                   !builder->recipe().isTrigger()) {
            trySource(session, plan, *builder, share, 1, stop);
        }
    }
    if (room) {
        checkMemory(plan, shares, *room);
    }
}

QString estimateText(const WarmPlan& plan, const Pace& pace) {
    std::chrono::duration<double> whole{};
    std::chrono::duration<double> timed{};
    std::size_t calls = 0;
    std::size_t keys = 0;
    for (const WarmPlan::Timing& timing : plan.timings) {
        const auto rounds = (timing.keys + pace.concurrency - 1) / pace.concurrency;
        const auto byRate = 1s * (pace.perSecond ? static_cast<double>(timing.keys) / *pace.perSecond : 0);
        whole +=
            std::max(timing.total * static_cast<double>(rounds) / static_cast<double>(timing.calls), byRate);
        timed += timing.total;
        calls += timing.calls;
        keys += timing.keys;
    }
    if (calls == 0) {
        return {};
    }
    return QObject::tr(
               "About %1 for %2, if the origin keeps its speed under load. Timed calls: %3, of %4 on average.")
        .arg(displayText(Millis(std::chrono::ceil<std::chrono::seconds>(whole))), displayKeyCount(keys),
             QString::number(calls),
             displayText(std::chrono::ceil<Millis>(timed / static_cast<double>(calls))));
}

} // namespace herdlock::ops
