#include "diagnosis/health/health_history.h"

namespace herdlock::ops {

VerdictCounts countVerdicts(const std::vector<LockReport>& locks) {
    VerdictCounts counts{};
    for (const LockReport& lock : locks) {
        // Such a family is probably data, and may only have been sampled. Data often has no expiry.
        if (!lock.family && (lock.verdict() != Verdict::Suspect || lock.isProblem())) {
            ++counts.at(static_cast<std::size_t>(lock.verdict()));
        }
    }
    return counts;
}

void HealthSample::absorb(const HealthSample& later) {
    delta += later.delta;
    memory = std::max(memory, later.memory);
    memoryLimit = later.memoryLimit;
    roundTrip = std::max(roundTrip, later.roundTrip);
    // The worst moment, since the counts start with the worst verdict.
    locks = std::max(locks, later.locks);
    broken |= later.broken;
}

HealthHistory::HealthHistory(const Url& url) {
    std::ranges::transform(url.endpoints, std::back_inserter(m_server.nodes),
                           [](const Endpoint& host) { return NodeInfo{host.name()}; });
}

void HealthHistory::resume(const std::map<QString, NodeEvents>& earlier) {
    for (const auto& [node, events] : earlier) {
        m_nodeMemories[node].events = events;
    }
}

void HealthHistory::add(const Result<ServerInfo>& server, const std::optional<VerdictCounts>& locks,
                        const Clock& clock) {
    const Millis elapsed = clock.since(m_looked);
    m_looked = clock.now();
    HealthSample sample{.start = clock.wallNow(), .locks = locks, .broken = !server};
    std::vector<NodeHealth> nodes;
    bool everyNodeHasLimit = true;
    m_server = server.value_or(m_server);
    if (server) {
        followNodes(sample.start);
    }
    for (const NodeInfo& known : m_server.nodes) {
        NodeHealth& node =
            nodes.emplace_back(QString::fromStdString(known.name), server ? known.stats : failure(server));
        const auto delta = advance(node, elapsed);
        sample.broken |= !delta;
        sample.delta.addBeside(delta.value_or(CounterDelta()));
        NodeMemory& memory = m_nodeMemories[node.name];
        std::ranges::for_each(memory.recent, [&](const CounterDelta& each) { node.delta += each; });
        if (const auto& stats = node.stats) {
            memory.events.note(*stats, clock.wallNow());
            node.events = memory.events;
            sample.roundTrip = std::max(sample.roundTrip, std::optional(stats->roundTrip));
            sample.memory =
                stats->memory ? sample.memory.value_or(0) + stats->memory.value_or(0) : sample.memory;
            sample.memoryLimit = sample.memoryLimit.value_or(0) + stats->memoryLimit.value_or(0);
            everyNodeHasLimit &= stats->memoryLimit.has_value();
        }
    }
    sample.memoryLimit = everyNodeHasLimit ? sample.memoryLimit : std::nullopt;
    m_nodes = std::move(nodes);
    m_last = sample;
    file(sample);
}

// A node that goes while another comes is a failover. A pool's nodes are those of its URL, and never change.
void HealthHistory::followNodes(WallTime now) {
    std::vector<NodeChange> departures;
    std::erase_if(m_nodeMemories, [&](const auto& entry) {
        const std::string name = entry.first.toStdString();
        const bool hasGone = std::ranges::count(m_server.nodes, name, &NodeInfo::name) == 0;
        if (const auto& last = entry.second.events.last; hasGone && last) {
            departures.push_back({.lastRead = last->at, .noticed = now, .replaced = name});
        }
        return hasGone;
    });
    for (const NodeInfo& node : m_server.nodes) {
        const auto [memory, isNew] = m_nodeMemories.try_emplace(QString::fromStdString(node.name));
        if (isNew && !departures.empty() && m_server.deployment != Deployment::Plain) {
            departures.back().life = departures.back().replaced;
            memory->second.events.change = departures.back();
            departures.pop_back();
        }
    }
}

// A node that stays down is no break: the rest of its pool is still worth a chart.
std::optional<CounterDelta> HealthHistory::advance(const NodeHealth& node, Millis elapsed) {
    constexpr std::size_t recentLooks = 5;
    if (m_nodes.empty()) {
        return CounterDelta();
    }
    const auto earlier = std::ranges::find(m_nodes, node.name, &NodeHealth::name);
    if (earlier == m_nodes.end()) {
        return std::nullopt;
    }
    const auto& before = earlier->stats;
    const auto& now = node.stats;
    std::deque<CounterDelta>& recent = m_nodeMemories[node.name].recent;
    const auto delta = before && now ? CounterDelta::between(*before, *now, elapsed) : std::nullopt;
    if (!delta) {
        recent.clear();
        const bool isUnchanged = before && now ? !before->totals && !now->totals : !before && !now;
        return isUnchanged ? std::optional(CounterDelta()) : std::nullopt;
    }
    recent.push_back(*delta);
    if (recent.size() > recentLooks) {
        recent.pop_front();
    }
    return delta;
}

void HealthHistory::file(const HealthSample& sample) {
    for (std::size_t range = 0; range < ranges.size(); ++range) {
        const auto [span, step] = ranges.at(range);
        std::deque<HealthSample>& samples = m_samples.at(range);
        const WallTime start = sample.start - sample.start.time_since_epoch() % step;
        // Those that lie ahead are from before the clock was set back.
        std::erase_if(samples, [&, oldest = start - span](const HealthSample& each) {
            return each.start < oldest || each.start > start;
        });
        if (samples.empty() || samples.back().start != start) {
            samples.push_back({.start = start});
        }
        samples.back().absorb(sample);
    }
}

HealthSample HealthHistory::current() const {
    HealthSample now = m_last;
    now.delta = {};
    std::ranges::for_each(m_nodes, [&](const NodeHealth& node) { now.delta.addBeside(node.delta); });
    now.broken = std::ranges::none_of(m_nodes, [](const NodeHealth& node) { return node.stats.has_value(); });
    return now;
}

CounterDelta HealthHistory::delta(Millis from, Millis to) const {
    CounterDelta sum;
    for (const HealthSample& sample : m_samples.at(from <= ranges.front().span ? 0 : 1)) {
        if (sample.start > m_last.start - from && sample.start <= m_last.start - to) {
            sum += sample.delta;
        }
    }
    return sum;
}

} // namespace herdlock::ops
