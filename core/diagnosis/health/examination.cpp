#include "diagnosis/health/examination.h"

#include "diagnosis/health/figures.h"
#include "diagnosis/health/lock_findings.h"

namespace herdlock::ops {
namespace {

using Code = Finding::Code;

void makeIdsUnique(std::vector<Finding>& findings) {
    std::map<QString, int> uses;
    for (Finding& finding : findings) {
        if (const int use = ++uses[finding.id]; use > 1) {
            finding.id += "/" + QString::number(use);
        }
    }
}

class Examination {
public:
    explicit Examination(const HealthEvidence& evidence) : m_seen(evidence) {}

    std::vector<Finding> run() {
        checkNodes();
        // With no node answering, all else is out of date.
        if (m_seen.history.nodes().empty() || !m_seen.history.current().broken) {
            std::ranges::move(findingsOfLocks(m_seen.locks), std::back_inserter(m_found));
            checkRestarts();
            checkHitRate();
            checkWatched();
            checkCliffs();
            checkEvictions();
            checkSpares();
            checkGaps();
            checkLimits();
        }
        std::ranges::stable_sort(m_found, {},
                                 [](const Finding& each) { return std::pair(each.severity, each.kind); });
        makeIdsUnique(m_found);
        return std::move(m_found);
    }

private:
    Finding& add(Code code, Finding::Facts facts = {}, QStringList subjects = {}) {
        return m_found.emplace_back(Finding::of(code, std::move(facts), std::move(subjects)));
    }

    /// A node that is down has a finding of its own.
    [[nodiscard]] bool isExplained(const Error& error) const {
        return error.code == ErrorCode::Unreachable &&
               std::ranges::count(m_found, Finding::Kind::NodeDown, &Finding::kind) > 0;
    }

    [[nodiscard]] Error masked(const Error& error) const {
        return {error.code, m_seen.masks.in(displayText(error)).toStdString()};
    }

    void checkNodes() {
        const auto& nodes = m_seen.history.nodes();
        if (nodes.empty()) {
            return;
        }
        // When none answers, they all carry the first one's error.
        const bool allDown = m_seen.history.current().broken;
        for (const NodeHealth& node : std::span(nodes).first(allDown ? 1 : nodes.size())) {
            if (node.stats) {
                if (node.stats->writeStop) {
                    add(Code::WritesRefused, node, {node.name});
                }
            } else if (node.stats.error().code != ErrorCode::Unreachable) {
                add(Code::NodeRefuses, node.stats.error(), {node.name});
            } else {
                add(allDown ? Code::CacheDown : Code::NodeDown,
                    Finding::Outage{node.stats.error(), m_seen.history.server().deployment}, {node.name});
            }
        }
    }

    void checkRestarts() {
        constexpr std::uint64_t fewestKeys = 100;
        for (const NodeHealth& node : m_seen.history.nodes()) {
            if (node.keysBeforeRestart >= fewestKeys && node.stats && node.stats->keys) {
                add(Code::RestartedCold, node, {node.name});
            }
        }
    }

    void checkHitRate() {
        const auto rateOf = [](const CounterDelta& delta) {
            return hitRateOf(delta.gained.hits, delta.gained.misses);
        };
        const auto recent = rateOf(m_seen.history.delta(20s));
        const double before = rateOf(m_seen.history.delta(20min, 1min)).value_or(lowestLifetimeRate());
        if (recent && before >= 0.5 && *recent < before * 0.6) {
            add(Code::HitRateFell, Finding::HitRates{before, *recent});
        }
    }

    /// For want of a history of our own.
    [[nodiscard]] double lowestLifetimeRate() const {
        std::optional<double> lowest;
        for (const NodeHealth& node : m_seen.history.nodes()) {
            if (const auto rate = node.stats.value_or(NodeStats()).lifetimeHitRate) {
                lowest = std::min(lowest.value_or(1), *rate);
            }
        }
        return lowest.value_or(0);
    }

    void checkWatched() {
        Finding finding = Finding::of(Code::WatchedKeyMissing);
        for (const WatchedKey& key : m_seen.watched) {
            if (key.isMissing()) {
                finding.subjects += m_seen.masks.displayText(key.name);
                finding.names.push_back(key.name);
            }
        }
        if (!finding.names.empty()) {
            m_found.push_back(std::move(finding));
        }
        for (const WatchedKey& key : m_seen.watched) {
            if (const auto problem = key.row ? key.lockProblem : key.row.error();
                problem && !isExplained(*problem)) {
                add(Code::WatchedKeyUnreadable, masked(*problem), {m_seen.masks.displayText(key.name)});
                break;
            }
        }
    }

    void checkCliffs() {
        constexpr int mostCliffs = 3;
        if (!m_seen.forecast) {
            return;
        }
        const ExpiryForecast& forecast = *m_seen.forecast;
        for (int told = 0; const ExpiryBatch& cliff : forecast.cliffs()) {
            const auto left = std::chrono::ceil<Millis>(cliff.from - m_seen.now);
            if (left <= 0ms || ++told > mostCliffs) {
                continue;
            }
            Finding& finding = add(Code::CliffAhead, Finding::Cliff{left, cliff.keys, forecast.isEstimate()},
                                   {forecast.nameOf(*cliff.family)});
            finding.severity = left <= 1h ? Finding::Severity::Warning : Finding::Severity::Notice;
            finding.selection = forecast.keysOfCliff(cliff);
        }
    }

    void checkEvictions() {
        std::int64_t ever = 0;
        bool sparesEternal = true;
        for (const NodeHealth& node : m_seen.history.nodes()) {
            if (node.stats && node.stats->evicts != Evicts::Nothing) {
                ever += node.stats->totals.value_or(Totals()).evictions;
                sparesEternal &= node.stats->evicts == Evicts::KeysWithExpiry;
            }
        }
        if (ever == 0) {
            return;
        }
        const CounterDelta recent = m_seen.history.delta(1min);
        const bool isGoingOn = recent.gained.evictions > 0;
        add(isGoingOn ? Code::Evicting : Code::HasEvicted,
            Finding::Evictions{static_cast<std::size_t>(isGoingOn ? recent.gained.evictions : ever),
                               recent.span, sparesEternal});
    }

    void checkSpares() {
        for (const std::string& weakness : m_seen.history.server().weaknesses) {
            const QString said = QString::fromStdString(weakness);
            add(Code::SpareDown, said, {said.section(' ', 0, 0)});
        }
    }

    void checkGaps() {
        const auto& sweep = m_seen.sweep;
        const ScanSummary summary = sweep && *sweep ? **sweep : ScanSummary();
        std::vector<Error> gaps = sweep && !*sweep ? std::vector{sweep->error()} : summary.gaps;
        if (const auto& misplaced = summary.misplacement) {
            std::erase(gaps, misplaced->cause);
            add(Code::KeysMisplaced, misplaced->cause).url = misplaced->fitting;
        }
        std::ranges::copy(m_seen.locks.unreadable, std::back_inserter(gaps));
        std::ranges::copy(m_seen.unreadable, std::back_inserter(gaps));
        std::erase_if(gaps, std::bind_front(&Examination::isExplained, this));
        if (!gaps.empty()) {
            add(Code::LocksUnreadable, masked(gaps.front()));
        } else if (summary.endedEarly) {
            add(Code::TooManyLocks);
        }
        for (const QString& fault : m_seen.brokenFiles) {
            add(Code::BrokenFile, m_seen.masks.in(fault)).id +=
                "/" + QString::number(qChecksum(fault.toUtf8()), 16);
        }
    }

    void checkLimits() {
        const auto nodeWhere = [this](auto holds) -> const NodeStats* {
            const auto& nodes = m_seen.history.nodes();
            const auto found = std::ranges::find_if(
                nodes, [&](const NodeHealth& node) { return node.stats && holds(*node.stats); });
            return found == nodes.end() ? nullptr : &*found->stats;
        };
        if (const NodeStats* node = nodeWhere([](const NodeStats& each) { return !each.totals; })) {
            add(Code::NoStatistics, QString::fromStdString(node->whyNoTotals));
        }
        if (nodeWhere(std::mem_fn(&NodeStats::hidesTtls)) != nullptr) {
            add(Code::NoTtls);
        }
        if (nodeWhere(std::mem_fn(&NodeStats::isReplica)) != nullptr &&
            m_seen.history.server().deployment == Deployment::Plain) {
            add(Code::Replica);
        }
    }

    const HealthEvidence& m_seen;
    std::vector<Finding> m_found;
};

} // namespace

std::vector<Finding> findingsOf(const HealthEvidence& evidence) {
    return Examination(evidence).run();
}

} // namespace herdlock::ops
