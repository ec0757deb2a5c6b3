#pragma once

#include "diagnosis/health/counter_delta.h"
#include "diagnosis/health/node_events.h"
#include "diagnosis/locks/lock_report.h"
#include "herdlock/store/clock.h"
#include "herdlock/store/url.h"

#include <array>
#include <deque>

namespace herdlock::ops {

/// By Verdict.
using VerdictCounts = std::array<std::size_t, 5>;
VerdictCounts countVerdicts(const std::vector<LockReport>& locks);

/// A cache during one stretch of time, summed over its nodes. Levels are the highest that were seen.
struct HealthSample {
    void absorb(const HealthSample& later);

    WallTime start{};
    CounterDelta delta{};
    std::optional<std::uint64_t> memory{};
    std::optional<std::uint64_t> memoryLimit{};
    std::optional<std::chrono::microseconds> roundTrip{};
    std::optional<VerdictCounts> locks{};
    bool broken = false; ///< A restart or an outage falls in it, so its figures would mislead.
};

struct NodeHealth {
    QString name{};
    Result<NodeStats> stats{};
    CounterDelta delta{}; ///< Of the last few seconds.
    NodeEvents events{};
};

/// The figures of the last hour, which findings are drawn from. Older ones are stored. Not thread-safe.
class HealthHistory {
public:
    struct Range {
        Millis span;
        Millis step;
    };
    static constexpr auto ranges = std::to_array<Range>({{5min, 2s}, {1h, 15s}});

    /// The hosts of `url` stand for the nodes until one has answered.
    explicit HealthHistory(const Url& url);

    /// Goes on from what an earlier run knew of these nodes. To be called before the first look.
    void resume(const std::map<QString, NodeEvents>& earlier);

    /// `locks` is nothing while they are not known.
    void add(const Result<ServerInfo>& server, const std::optional<VerdictCounts>& locks, const Clock& clock);

    /// The oldest first. Stretches without a look are missing.
    [[nodiscard]] const std::deque<HealthSample>& samples(std::size_t range) const {
        return m_samples.at(range);
    }
    /// Of the last look, with the rates of the last few seconds. Broken only if no node answers.
    [[nodiscard]] HealthSample current() const;
    /// Of the last look, with what was counted since the one before.
    [[nodiscard]] const HealthSample& last() const { return m_last; }
    /// Empty before the first look.
    [[nodiscard]] const std::vector<NodeHealth>& nodes() const { return m_nodes; }
    /// Of the last look that was answered.
    [[nodiscard]] const ServerInfo& server() const { return m_server; }
    /// From `from` before the last look until `to` before it, within the last hour.
    [[nodiscard]] CounterDelta delta(Millis from, Millis to = {}) const;

private:
    /// What is remembered of a node, also while it is down.
    struct NodeMemory {
        std::deque<CounterDelta> recent;
        NodeEvents events;
    };

    /// What the node has done since the last look. Nothing if there is a break.
    std::optional<CounterDelta> advance(const NodeHealth& node, Millis elapsed);
    void followNodes(WallTime now);
    void file(const HealthSample& sample);

    ServerInfo m_server;
    std::vector<NodeHealth> m_nodes;
    std::map<QString, NodeMemory> m_nodeMemories;
    Instant m_looked;
    HealthSample m_last;
    std::array<std::deque<HealthSample>, ranges.size()> m_samples;
};

} // namespace herdlock::ops
