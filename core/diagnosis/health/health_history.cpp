#include "diagnosis/health/health_history.h"

namespace herdlock::ops {

VerdictCounts countVerdicts(const std::vector<LockReport>& locks) {
    VerdictCounts counts{};
    for (const LockReport& lock : locks) {
        // Such a family is probably data, and may only have been sampled.
        if (!lock.family) {
            ++counts.at(static_cast<std::size_t>(lock.verdict()));
        }
    }
    return counts;
}

void HealthSample::absorb(const HealthSample& later) {
    flow += later.flow;
    memory = std::max(memory, later.memory);
    memoryLimit = later.memoryLimit;
    roundTrip = std::max(roundTrip, later.roundTrip);
    // The worst moment, since the counts start with the worst verdict.
    locks = std::max(locks, later.locks);
    broken |= later.broken;
}

void HealthHistory::Past::noteAnswer(const NodeVitals& now) {
    if (now.life != lastAnswer.life || now.uptime < lastAnswer.uptime) {
        // A node that keeps crashing is measured against what it had at first.
        keysBeforeRestart = std::max(keysBeforeRestart, lastAnswer.keys);
    }
    if (now.uptime >= 15min || now.keys >= keysBeforeRestart.value_or(0) / 2) {
        keysBeforeRestart.reset();
    }
    lastAnswer = now;
}

HealthHistory::HealthHistory(const Url& url) {
    std::ranges::transform(url.endpoints, std::back_inserter(m_server.nodes),
                           [](const Endpoint& host) { return NodeInfo{host.name()}; });
}

void HealthHistory::add(const Result<ServerInfo>& server, const std::optional<VerdictCounts>& locks,
                        const Clock& clock) {
    const Millis elapsed = clock.since(m_looked);
    m_looked = clock.now();
    HealthSample sample{.start = clock.wallNow(), .locks = locks, .broken = !server};
    std::vector<NodeHealth> nodes;
    bool everyNodeHasLimit = true;
    m_server = server.value_or(m_server);
    std::erase_if(m_pasts, [this](const auto& entry) {
        return std::ranges::count(m_server.nodes, entry.first.toStdString(), &NodeInfo::name) == 0;
    });
    for (const NodeInfo& known : m_server.nodes) {
        NodeHealth& node =
            nodes.emplace_back(QString::fromStdString(known.name), server ? known.vitals : failure(server));
        const auto flow = advance(node, elapsed);
        sample.broken |= !flow;
        sample.flow.addBeside(flow.value_or(Flow()));
        Past& past = m_pasts[node.name];
        std::ranges::for_each(past.recent, [&](const Flow& each) { node.flow += each; });
        if (const auto& vitals = node.vitals) {
            past.noteAnswer(*vitals);
            node.keysBeforeRestart = past.keysBeforeRestart;
            sample.roundTrip = std::max(sample.roundTrip, std::optional(vitals->roundTrip));
            sample.memory =
                vitals->memory ? sample.memory.value_or(0) + vitals->memory.value_or(0) : sample.memory;
            sample.memoryLimit = sample.memoryLimit.value_or(0) + vitals->memoryLimit.value_or(0);
            everyNodeHasLimit &= vitals->memoryLimit.has_value();
        }
    }
    sample.memoryLimit = everyNodeHasLimit ? sample.memoryLimit : std::nullopt;
    m_nodes = std::move(nodes);
    m_last = sample;
    file(sample);
}

// A node that stays down is no break: the rest of its pool is still worth a chart.
std::optional<Flow> HealthHistory::advance(const NodeHealth& node, Millis elapsed) {
    constexpr std::size_t recentLooks = 5;
    if (m_nodes.empty()) {
        return Flow();
    }
    const auto earlier = std::ranges::find(m_nodes, node.name, &NodeHealth::name);
    if (earlier == m_nodes.end()) {
        return std::nullopt;
    }
    const auto& before = earlier->vitals;
    const auto& now = node.vitals;
    std::deque<Flow>& recent = m_pasts[node.name].recent;
    const auto flow = before && now ? Flow::between(*before, *now, elapsed) : std::nullopt;
    if (!flow) {
        recent.clear();
        const bool isUnchanged = before && now ? !before->totals && !now->totals : !before && !now;
        return isUnchanged ? std::optional(Flow()) : std::nullopt;
    }
    recent.push_back(*flow);
    if (recent.size() > recentLooks) {
        recent.pop_front();
    }
    return flow;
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
    now.flow = {};
    std::ranges::for_each(m_nodes, [&](const NodeHealth& node) { now.flow.addBeside(node.flow); });
    now.broken = std::ranges::none_of(m_nodes, [](const NodeHealth& node) { return node.vitals.has_value(); });
    return now;
}

Flow HealthHistory::flow(Millis from, Millis to) const {
    Flow sum;
    for (const HealthSample& sample : m_samples.at(from <= ranges.front().span ? 0 : 1)) {
        if (sample.start > m_last.start - from && sample.start <= m_last.start - to) {
            sum += sample.flow;
        }
    }
    return sum;
}

} // namespace herdlock::ops
