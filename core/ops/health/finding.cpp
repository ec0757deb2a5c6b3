#include "ops/health/finding.h"

#include "ops/health/figures.h"
#include "ops/health/lock_findings.h"
#include "ops/health/write_findings.h"

#include <QCoreApplication>

namespace herdlock::ops {
namespace {

class Examination {
    Q_DECLARE_TR_FUNCTIONS(Examination)
    using Kind = Finding::Kind;
    using Severity = Finding::Severity;

public:
    explicit Examination(const HealthEvidence& evidence) : m_seen(evidence) {}

    std::vector<Finding> run() {
        checkNodes();
        // With no node answering, all else is out of date.
        if (!m_seen.history.nodes().empty() && m_seen.history.current().broken) {
            return std::move(m_found);
        }
        std::ranges::move(findingsOfWriteStops(m_seen.history.nodes()), std::back_inserter(m_found));
        std::ranges::move(findingsOfLocks(m_seen.locks), std::back_inserter(m_found));
        checkRestarts();
        checkHitRate();
        checkWatched();
        checkCliffs();
        checkEvictions();
        checkSpares();
        checkSight();
        checkLimits();
        std::multimap<std::pair<Severity, Kind>, Finding> ranked;
        for (Finding& finding : std::exchange(m_found, {})) {
            ranked.emplace(std::pair(finding.severity, finding.kind), std::move(finding));
        }
        std::ranges::transform(ranked, std::back_inserter(m_found),
                               [](auto& entry) { return std::move(entry.second); });
        return std::move(m_found);
    }

private:
    void checkNodes() {
        const auto& nodes = m_seen.history.nodes();
        if (nodes.empty()) {
            return;
        }
        // When none answers, they all carry the first one's error.
        const bool allDown = m_seen.history.current().broken;
        for (const NodeHealth& node : std::span(nodes).first(allDown ? 1 : nodes.size())) {
            if (node.vitals) {
                continue;
            }
            const QString cause = shown(node.vitals.error());
            if (node.vitals.error().code != ErrorCode::Unreachable) {
                m_found.push_back({Kind::Unseen,
                                   Severity::Unknown,
                                   cause,
                                   tr("Check the connection's settings."),
                                   {node.name}});
            } else if (allDown) {
                m_found.push_back(
                    {Kind::NodeDown,
                     Severity::Critical,
                     tr("The cache is down: %1").arg(cause),
                     m_seen.history.server().arrangement == Arrangement::Sentinel
                         ? tr("The Sentinels promote a replica by themselves, and Herdlock follows. If they do not, bring it back.")
                         : tr("Bring it back, then warm its hot keys. Until then every request goes to the origin."),
                     {node.name}});
            } else {
                m_found.push_back(
                    {Kind::NodeDown,
                     Severity::Critical,
                     tr("A node is down: %1").arg(cause),
                     m_seen.history.server().arrangement == Arrangement::Cluster
                         ? tr("If it has a replica, that takes over by itself. Otherwise bring it back: by default the whole cluster refuses requests until then.")
                         : tr("Bring it back at the same address. Taking it off the list would move keys and locks."),
                     {node.name}});
            }
        }
    }

    void checkRestarts() {
        constexpr std::uint64_t fewestKeys = 100;
        for (const NodeHealth& node : m_seen.history.nodes()) {
            const NodeVitals now = node.vitals.value_or(NodeVitals());
            if (const auto before = node.keysBeforeRestart.value_or(0); before >= fewestKeys && now.keys) {
                m_found.push_back({Kind::ColdRestart,
                                   Severity::Warning,
                                   tr("%1 restarted %2 ago, and has %3 where it had %L4.")
                                       .arg(node.name, shown(now.uptime.value_or(0s)), shownKeys(*now.keys))
                                       .arg(before),
                                   tr("The origin takes the misses: warm the hot keys."),
                                   {node.name}});
            }
        }
    }

    void checkHitRate() {
        const auto rateOf = [](const Flow& flow) { return hitRateOf(flow.gained.hits, flow.gained.misses); };
        const auto recent = rateOf(m_seen.history.flow(20s));
        const double before = rateOf(m_seen.history.flow(20min, 1min)).value_or(lowestLifetimeRate());
        if (before >= 0.5 && recent.value_or(1) < before * 0.6) {
            const Figure& rate = figure(FigureId::HitRate);
            m_found.push_back(
                {Kind::HitRateCollapse, Severity::Warning,
                 tr("The hit rate has fallen from %1 to %2.").arg(rate.text(before), rate.text(recent)),
                 tr("The origin takes the misses: warm the hot keys.")});
        }
    }

    /// For want of a history of our own.
    [[nodiscard]] double lowestLifetimeRate() const {
        std::optional<double> lowest;
        for (const NodeHealth& node : m_seen.history.nodes()) {
            if (const auto rate = node.vitals.value_or(NodeVitals()).lifetimeHitRate) {
                lowest = std::min(lowest.value_or(1), *rate);
            }
        }
        return lowest.value_or(0);
    }

    void checkWatched() {
        Finding finding{Kind::WatchedKeyMissing, Severity::Warning, {}, {}};
        for (const WatchedKey& key : m_seen.watched) {
            if (key.isMissing()) {
                finding.subjects += m_seen.masks.shown(key.name);
                finding.names.push_back(key.name);
            }
        }
        if (finding.names.size() == 1) {
            finding.sentence = tr("The watched key %1 is missing.").arg(finding.subjects.front());
            finding.advice = tr("Regenerate it.");
        } else if (!finding.names.empty()) {
            finding.sentence = tr("%L1 watched keys are missing, among them %2.")
                                   .arg(finding.names.size())
                                   .arg(finding.subjects.front());
            finding.advice = tr("Warm them.");
        } else {
            return;
        }
        m_found.push_back(std::move(finding));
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
            const QString family = forecast.nameOf(*cliff.family);
            m_found.push_back({.kind = Kind::ExpiryCliff,
                               .severity = left <= 1h ? Severity::Warning : Severity::Notice,
                               .sentence = tr("In %1, %2 like %3 expire together.")
                                               .arg(shownTtl(left), forecast.countText(cliff.keys), family),
                               .advice = tr("Warm them with jitter, so that they expire apart."),
                               .subjects = {family},
                               .selection = forecast.keysOfCliff(cliff)});
        }
    }

    void checkEvictions() {
        std::int64_t ever = 0;
        bool sparesEternal = true;
        for (const NodeHealth& node : m_seen.history.nodes()) {
            if (node.vitals && node.vitals->evicts != Evicts::Nothing) {
                ever += node.vitals->totals.value_or(Totals()).evictions;
                sparesEternal &= node.vitals->evicts == Evicts::KeysWithExpiry;
            }
        }
        if (ever == 0) {
            return;
        }
        const Flow recent = m_seen.history.flow(1min);
        const bool isGoingOn = recent.gained.evictions > 0;
        const QString amount =
            isGoingOn ? tr("Memory is full: %1 evicted in the last %2.")
                            .arg(shownKeys(static_cast<std::size_t>(recent.gained.evictions)),
                                 shown(std::max(std::chrono::round<std::chrono::seconds>(recent.span), 1s)))
                      : tr("Memory has been full: %1 evicted since the start.")
                            .arg(shownKeys(static_cast<std::size_t>(ever)));
        m_found.push_back({Kind::Evictions, isGoingOn ? Severity::Warning : Severity::Notice,
                           amount + " " +
                               (sparesEternal ? tr("Any lock with an expiry can go that way.")
                                              : tr("Any lock can go that way.")),
                           tr("Raise the memory limit, or shrink the largest key families.")});
    }

    void checkSpares() {
        for (const std::string& weakness : m_seen.history.server().weaknesses) {
            const QString sentence = QString::fromStdString(weakness);
            m_found.push_back({Kind::SpareDown,
                               Severity::Warning,
                               sentence,
                               tr("Bring it back before the next failure."),
                               {sentence.section(' ', 0, 0)}});
        }
    }

    void unseen(Severity severity, const QString& sentence, const QString& advice) {
        m_found.push_back({Kind::Unseen, severity, m_seen.masks.in(sentence), advice, {sentence}});
    }

    void checkSight() {
        const auto& sweep = m_seen.sweep;
        std::vector<Error> gaps;
        if (sweep) {
            gaps = *sweep ? (*sweep)->gaps : std::vector{sweep->error()};
        }
        if (const auto misplaced = sweep ? sweep->value_or(ScanSummary()).misplacement : std::nullopt) {
            std::erase(gaps, misplaced->cause);
            m_found.push_back(
                {.kind = Kind::Misplacement,
                 .severity = Severity::Unknown,
                 .sentence = shown(misplaced->cause),
                 .advice =
                     tr("Until the connection is corrected, locks are missed and every change is refused."),
                 .url = misplaced->fitting});
        }
        std::ranges::copy(m_seen.locks.unreadable, std::back_inserter(gaps));
        std::ranges::copy(m_seen.unreadable, std::back_inserter(gaps));
        // A node that is down has a finding of its own.
        const bool hasNodeDown = std::ranges::count(m_found, Kind::NodeDown, &Finding::kind) > 0;
        std::erase_if(gaps,
                      [&](const Error& gap) { return hasNodeDown && gap.code == ErrorCode::Unreachable; });
        if (!gaps.empty()) {
            unseen(Severity::Unknown, tr("Some locks cannot be seen. %1").arg(shown(gaps.front())),
                   gaps.front().code == ErrorCode::Forbidden
                       ? tr("Watch the keys that matter, or type a lock's name on the Locks page.")
                       : tr("Look again in a moment."));
        } else if (sweep && sweep->value_or(ScanSummary()).endedEarly) {
            unseen(
                Severity::Unknown,
                tr("There are over %L1 locks, or millions of keys named like locks, and the rest were not looked at.")
                    .arg(LockTracker::mostLocks),
                tr("Declare the families that are data, or narrow the connection with a prefix."));
        }
        for (const QString& fault : m_seen.brokenFiles) {
            unseen(
                Severity::Unknown, fault,
                tr("Mend the file. Until then it is left out, and no lock that it may be meant for is stale."));
        }
    }

    void checkLimits() {
        const auto nodeWhere = [this](auto holds) -> const NodeVitals* {
            const auto& nodes = m_seen.history.nodes();
            const auto found = std::ranges::find_if(
                nodes, [&](const NodeHealth& node) { return node.vitals && holds(*node.vitals); });
            return found == nodes.end() ? nullptr : &*found->vitals;
        };
        if (const NodeVitals* node = nodeWhere([](const NodeVitals& each) { return !each.totals; })) {
            unseen(
                Severity::Notice,
                tr("The server's statistics are forbidden, so the hit rate, memory and evictions are unknown, and so is whether it takes writes."),
                QString::fromStdString(node->whyNoTotals));
        }
        if (nodeWhere(std::mem_fn(&NodeVitals::hidesTtls)) != nullptr) {
            unseen(Severity::Notice, tr("This server tells no TTLs, so keys cannot be refreshed early."),
                   tr("That takes memcached 1.6, without SASL or a proxy. Locks are judged by watching them."));
        }
        if (nodeWhere(std::mem_fn(&NodeVitals::isReplica)) != nullptr &&
            m_seen.history.server().arrangement == Arrangement::Plain) {
            unseen(Severity::Notice, tr("This is a replica: it may lag behind, and every change is refused."),
                   tr("To repair anything, connect to its primary."));
        }
    }

    const HealthEvidence& m_seen;
    std::vector<Finding> m_found;
};

} // namespace

QString nameOf(Finding::Severity severity) {
    constexpr std::array names{"critical", "warning", "unknown", "notice"};
    return names.at(static_cast<std::size_t>(severity));
}

QString nameOf(Finding::Kind kind) {
    constexpr std::array names{
        "node-down",    "no-writes",         "misplaced-keys",      "stale-lock",   "blocking-lock",
        "cold-restart", "hit-rate-collapse", "watched-key-missing", "expiry-cliff", "short-lease",
        "evictions",    "spare-down",        "lock-without-expiry", "unseen"};
    static_assert(names.size() == static_cast<std::size_t>(Finding::Kind::Unseen) + 1);
    return names.at(static_cast<std::size_t>(kind));
}

std::vector<Finding> findingsOf(const HealthEvidence& evidence) {
    return Examination(evidence).run();
}

} // namespace herdlock::ops
