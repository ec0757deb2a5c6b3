#include "diagnosis/health/server_findings.h"

namespace herdlock::ops {
namespace {

using Code = Finding::Code;

bool isNearLimit(std::optional<std::uint64_t> used, std::optional<std::uint64_t> limit) {
    return used && limit && static_cast<double>(*used) > 0.9 * static_cast<double>(*limit);
}

class ServerExamination {
public:
    ServerExamination(const HealthHistory& history, const Url& url) : m_history(history), m_url(url) {}

    std::vector<Finding> run() {
        const auto& nodes = m_history.nodes();
        if (!nodes.empty() && m_history.current().broken) {
            // They all carry the first one's error.
            checkOutage(nodes.front(), Code::CacheDown);
            return std::move(m_found);
        }
        for (const NodeHealth& node : nodes) {
            if (!node.stats) {
                checkOutage(node, Code::NodeDown);
                continue;
            }
            checkCapacity(node, *node.stats);
            checkLosses(node);
            checkReplication(node, *node.stats);
            checkStalls(node, *node.stats);
        }
        checkHitRate();
        checkEvictions();
        checkSpares();
        checkLimits();
        return std::move(m_found);
    }

private:
    void add(Code code, Finding::Facts facts = {}, QStringList subjects = {}) {
        m_found.push_back(Finding::of(code, std::move(facts), std::move(subjects)));
    }

    void checkOutage(const NodeHealth& node, Code ifDown) {
        const Error& error = node.stats.error();
        if (error.code != ErrorCode::Unreachable) {
            add(Code::NodeRefuses, error, {node.name});
            return;
        }
        Code code = ifDown;
        if (const auto refusal = refusalIn(error)) {
            code = refusal == Refusal::BusyScript ? Code::BusyScript : Code::NoConnectionLeft;
        }
        add(code, Finding::Outage{error, m_history.server().deployment}, {node.name});
    }

    void checkCapacity(const NodeHealth& node, const NodeStats& stats) {
        if (stats.writeStop) {
            add(Code::WritesRefused, node, {node.name});
        } else if (node.events.refusedWrites) {
            add(Code::NoMemoryForItems, node, {node.name});
        }
        if (node.events.refusedClients) {
            add(Code::ClientsRefused, node, {node.name});
        } else if (isNearLimit(stats.clients, stats.clientLimit)) {
            add(Code::ClientsNearLimit, node, {node.name});
        }
        if (stats.cannotEvict() && isNearLimit(stats.memoryTaken(), stats.memoryLimit)) {
            add(Code::MemoryNearLimit, node, {node.name});
        }
    }

    void checkLosses(const NodeHealth& node) {
        std::optional<Finding::Loss> total;
        for (const auto& [database, loss] : node.events.losses) {
            if (!m_url.coversEveryDatabase() && database != m_url.database) {
                continue;
            }
            if (total) {
                // The latest is the one that is told.
                KeyLoss sum = loss.until > total->sum.until ? loss : total->sum;
                sum.before = total->sum.before + loss.before;
                sum.now = total->sum.now + loss.now;
                total->sum = sum;
            } else {
                total = {loss, node.stats->uptime, node.events.last ? node.events.last->at : loss.until};
            }
            if (m_url.kind == ServerKind::Redis) {
                total->databases.push_back(database);
            }
        }
        if (total) {
            const KeyLoss::Cause cause = total->sum.cause;
            const Code ifRunning = cause == KeyLoss::Cause::Flush ? Code::Flushed : Code::KeysRemoved;
            add(cause == KeyLoss::Cause::Restart ? Code::RestartedCold : ifRunning, *total, {node.name});
        }
    }

    void checkReplication(const NodeHealth& node, const NodeStats& stats) {
        // A replica confirms each second, and a primary pings its replicas every ten.
        constexpr Millis replicasSilence = 5s;
        constexpr Millis primarysSilence = 30s;
        constexpr std::uint64_t mostBytesBehind = std::uint64_t{64} << 20U;
        if (const auto& link = stats.primaryLink; link && (!link->isUp || link->silence >= primarysSilence)) {
            add(link->isUp ? Code::PrimarySilent : Code::LinkDown, *link, {node.name});
        }
        for (const Replica& replica : stats.replicas) {
            if (!replica.isOnline || replica.silence >= replicasSilence ||
                replica.bytesBehind > mostBytesBehind) {
                add(Code::ReplicaLags, replica, {QString::fromStdString(replica.name)});
            }
        }
        // The Sentinels and a cluster name their lost replicas themselves.
        for (const auto& [replica, missed] : node.events.lostReplicas) {
            if (m_history.server().deployment == Deployment::Plain && node.events.last) {
                add(Code::ReplicaLost, Finding::LostReplica{node.name, node.events.last->at - missed},
                    {QString::fromStdString(replica)});
            }
        }
    }

    void checkStalls(const NodeHealth& node, const NodeStats& stats) {
        constexpr std::size_t enough = 3;
        Finding::SlowLog slow;
        Millis total{};
        for (const SlowCommand& command : stats.slowCommands.value_or(std::vector<SlowCommand>())) {
            if (command.took >= Finding::SlowLog::shortest && command.age <= SlowCommand::mattersFor) {
                slow.commands.push_back(command);
                total += command.took;
            }
        }
        if (slow.commands.size() >= enough || total >= 1s) {
            add(Code::SlowCommands, std::move(slow), {node.name});
        } else if (node.events.stalls.size() >= enough) {
            add(Code::SlowRoundTrips, node, {node.name});
        }
    }

    void checkHitRate() {
        const auto rateOf = [](const CounterDelta& delta) {
            return hitRateOf(delta.gained.hits, delta.gained.misses);
        };
        const auto recent = rateOf(m_history.delta(20s));
        const double before = rateOf(m_history.delta(20min, 1min)).value_or(lowestLifetimeRate());
        if (recent && before >= 0.5 && *recent < before * 0.6) {
            add(Code::HitRateFell, Finding::HitRates{before, *recent});
        }
    }

    /// For want of a history of our own.
    [[nodiscard]] double lowestLifetimeRate() const {
        std::optional<double> lowest;
        for (const NodeHealth& node : m_history.nodes()) {
            if (const auto rate = node.stats ? node.stats->lifetimeHitRate : std::nullopt) {
                lowest = std::min(lowest.value_or(1), *rate);
            }
        }
        return lowest.value_or(0);
    }

    // A cache that is full is meant to evict, so only a change of pace is a warning.
    void checkEvictions() {
        std::int64_t ever = 0;
        bool sparesEternal = true;
        for (const NodeHealth& node : m_history.nodes()) {
            if (node.stats && !node.stats->cannotEvict()) {
                ever += node.stats->totals.value_or(Totals()).evictions;
                sparesEternal &= node.stats->evicts == Evicts::KeysWithExpiry;
            }
        }
        if (ever == 0) {
            return;
        }
        const CounterDelta recent = m_history.delta(1min);
        const CounterDelta earlier = m_history.delta(20min, 2min);
        const double usual = earlier.perSecond(&Totals::evictions).value_or(0);
        const bool hasEvictedAllAlong = m_history.delta(20min, 10min).gained.evictions > 0;
        Code code = recent.gained.evictions > 0 ? Code::Evicting : Code::HasEvicted;
        if (hasEvictedAllAlong && recent.gained.evictions >= 1000 &&
            recent.perSecond(&Totals::evictions) >= 5 * usual) {
            code = Code::EvictionSurge;
        }
        add(code, Finding::Evictions{
                      static_cast<std::size_t>(code == Code::HasEvicted ? ever : recent.gained.evictions),
                      recent.span, sparesEternal, usual});
    }

    void checkSpares() {
        for (const std::string& weakness : m_history.server().weaknesses) {
            const QString said = QString::fromStdString(weakness);
            add(Code::SpareDown, said, {said.section(' ', 0, 0)});
        }
    }

    void checkLimits() {
        const auto nodeWhere = [this](auto holds) -> const NodeStats* {
            const auto& nodes = m_history.nodes();
            const auto found = std::ranges::find_if(
                nodes, [&](const NodeHealth& node) { return node.stats && holds(*node.stats); });
            return found == nodes.end() ? nullptr : &*found->stats;
        };
        if (const NodeStats* node = nodeWhere([](const NodeStats& each) { return !each.totals; })) {
            add(node->memory ? Code::NoHitCounts : Code::NoStatistics,
                QString::fromStdString(node->whyNoTotals));
        }
        if (nodeWhere(std::mem_fn(&NodeStats::hidesTtls)) != nullptr) {
            add(Code::NoTtls);
        }
        if (nodeWhere(std::mem_fn(&NodeStats::isReplica)) != nullptr &&
            m_history.server().deployment == Deployment::Plain) {
            add(Code::Replica);
        }
        if (m_history.server().billsCommands()) {
            add(Code::BillsCommands);
        }
    }

    const HealthHistory& m_history;
    const Url& m_url;
    std::vector<Finding> m_found;
};

} // namespace

std::vector<Finding> findingsOfServer(const HealthHistory& history, const Url& url) {
    return ServerExamination(history, url).run();
}

} // namespace herdlock::ops
