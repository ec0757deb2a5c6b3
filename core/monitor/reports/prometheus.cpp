#include "monitor/reports/prometheus.h"

#include "diagnosis/health/figures.h"

namespace herdlock::ops {
namespace {

void addNodes(Metrics& metrics, const std::vector<NodeHealth>& nodes) {
    const auto forEachNode = [&](const Metrics::Metric& gauge, const auto& valueOf) {
        for (const NodeHealth& node : nodes) {
            gauge.set(valueOf(node), {{"node", node.name}});
        }
    };
    forEachNode(metrics.add("node_up", "Whether the node answers."),
                [](const NodeHealth& node) { return node.stats ? 1 : 0; });
    forEachNode(metrics.add("keys", "Keys on the node."),
                [](const NodeHealth& node) { return node.stats.value_or(NodeStats()).keys; });
    for (const Figure& figure : allFigures()) {
        forEachNode(
            metrics.add(figure.name, QString(figure.untranslatedTitle) + ", while the node was watched."),
            [&](const NodeHealth& node) { return figure.of(sampleOf(node)); });
    }
}

void addLocks(Metrics& metrics, const CacheSnapshot& snapshot) {
    if (!snapshot.history->current().locks) {
        return;
    }
    const auto locks = snapshot.locks();
    const auto gauge = metrics.add(
        "locks", "Locks that are held, by verdict and by whether they guard the rebuild of a missing value.");
    for (std::size_t index = 0; index < VerdictCounts().size(); ++index) {
        const auto verdict = static_cast<Verdict>(index);
        for (const bool blocking : {false, true}) {
            gauge.set(std::ranges::count_if(locks,
                                            [&](const LockReport* lock) {
                                                return lock->verdict() == verdict &&
                                                       lock->judgement.blocking == blocking;
                                            }),
                      {{"verdict", nameOf(verdict)}, {"blocking", blocking ? "true" : "false"}});
        }
    }
}

} // namespace

void addStatus(Metrics& metrics, std::optional<Finding::Severity> severity) {
    metrics.add("status", "0 healthy, 1 warning, 2 critical, 3 unknown.").set(pluginCodeOf(severity));
}

void addReport(Metrics& metrics, const HealthReport& report) {
    const CacheSnapshot& snapshot = report.snapshot();
    addStatus(metrics,
              snapshot.severity() || snapshot.hasSeenAll() ? snapshot.severity() : Finding::Severity::Unknown);
    addNodes(metrics, snapshot.history->nodes());
    addLocks(metrics, snapshot);
    const auto expiring = metrics.add("keys_expiring", "Keys that expire within this many seconds.");
    for (const auto& [within, keys] : report.expiring()) {
        expiring.set(keys, {{"within", QString::number(within / 1s)}});
    }
    const auto findings = metrics.add("findings", "Findings of each kind.");
    for (const Finding::Kind kind : allFindingKinds()) {
        findings.set(std::ranges::count(snapshot.findings, kind, &Finding::kind), {{"kind", nameOf(kind)}});
    }
}

QStringList prometheusLines(const HealthReport& report) {
    Metrics metrics;
    addReport(metrics, report);
    return metrics.lines();
}

QStringList prometheusLines(const std::vector<CacheReport>& caches) {
    Metrics metrics;
    for (const CacheReport& cache : caches) {
        metrics.setCommonLabels({{"cache", cache.name}});
        if (cache.health) {
            addReport(metrics, *cache.health);
        } else {
            addStatus(metrics, cache.severity());
        }
    }
    return metrics.lines();
}

} // namespace herdlock::ops
