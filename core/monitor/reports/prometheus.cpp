#include "monitor/reports/prometheus.h"

#include "diagnosis/health/figures.h"

namespace herdlock::ops {
namespace {

/// The lines of each metric, which must stand together, and the labels that all of them get.
struct Metrics {
    std::vector<std::pair<QString, QStringList>> byName;
    std::vector<std::pair<QString, QString>> labels;
};

/// Adds its heading before its first value, so that one without any leaves no trace.
class Gauge {
public:
    Gauge(Metrics& metrics, const QString& name, QString help)
        : m_metrics(metrics), m_name("herdlock_" + name), m_help(std::move(help)) {}

    void set(std::optional<double> value, std::vector<std::pair<QString, QString>> labels = {}) {
        if (!value) {
            return;
        }
        auto& all = m_metrics.byName;
        auto own = std::ranges::find(all, m_name, [](const auto& each) { return each.first; });
        if (own == all.end()) {
            own = all.insert(own, {m_name, {"# HELP " + m_name + " " + m_help, "# TYPE " + m_name + " gauge"}});
        }
        labels.insert(labels.begin(), m_metrics.labels.begin(), m_metrics.labels.end());
        QStringList pairs;
        for (auto& [label, text] : labels) {
            pairs +=
                label + "=\"" + text.replace('\\', R"(\\)").replace('"', R"(\")").replace('\n', R"(\n)") + '"';
        }
        own->second += m_name + (pairs.isEmpty() ? QString() : "{" + pairs.join(',') + "}") + " " +
                       QString::number(*value, 'g', 15);
    }

private:
    Metrics& m_metrics;
    QString m_name;
    QString m_help;
};

void addNodes(Metrics& metrics, const std::vector<NodeHealth>& nodes) {
    const auto forEachNode = [&](Gauge gauge, const auto& valueOf) {
        for (const NodeHealth& node : nodes) {
            gauge.set(valueOf(node), {{"node", node.name}});
        }
    };
    forEachNode({metrics, "node_up", "Whether the node answers."},
                [](const NodeHealth& node) { return node.stats ? 1 : 0; });
    forEachNode({metrics, "keys", "Keys on the node."},
                [](const NodeHealth& node) { return node.stats.value_or(NodeStats()).keys; });
    for (const Figure& figure : allFigures()) {
        forEachNode({metrics, figure.name, QString(figure.untranslatedTitle) + ", while the node was watched."},
                    [&](const NodeHealth& node) { return figure.of(sampleOf(node)); });
    }
}

void addLocks(Metrics& metrics, const CacheSnapshot& snapshot) {
    if (!snapshot.history->current().locks) {
        return;
    }
    const auto locks = snapshot.locks();
    Gauge gauge(metrics, "locks",
                "Locks that are held, by verdict and by whether they guard the rebuild of a missing value.");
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

void addStatus(Metrics& metrics, int pluginCode) {
    Gauge(metrics, "status", "0 well, 1 warning, 2 critical, 3 unknown.").set(pluginCode);
}

void addReport(Metrics& metrics, const HealthReport& report) {
    const CacheSnapshot& snapshot = report.snapshot();
    addStatus(metrics, report.pluginCode());
    addNodes(metrics, snapshot.history->nodes());
    addLocks(metrics, snapshot);
    Gauge expiring(metrics, "keys_expiring", "Keys that expire within this many seconds.");
    for (const auto& [within, keys] : report.expiring()) {
        expiring.set(keys, {{"within", QString::number(within / 1s)}});
    }
    Gauge findings(metrics, "findings", "Findings of each kind.");
    for (const Finding::Kind kind : allFindingKinds()) {
        findings.set(std::ranges::count(snapshot.findings, kind, &Finding::kind), {{"kind", nameOf(kind)}});
    }
}

QStringList linesOf(const Metrics& metrics) {
    QStringList all;
    for (const auto& [name, lines] : metrics.byName) {
        all += lines;
    }
    return all;
}

} // namespace

QStringList prometheusLines(const HealthReport& report) {
    Metrics metrics;
    addReport(metrics, report);
    return linesOf(metrics);
}

QStringList prometheusLines(const std::vector<CacheReport>& caches) {
    Metrics metrics;
    for (const CacheReport& cache : caches) {
        metrics.labels = {{"cache", cache.name}};
        if (cache.health) {
            addReport(metrics, *cache.health);
        } else {
            addStatus(metrics, pluginCodeOf(cache.severity()));
        }
    }
    return linesOf(metrics);
}

} // namespace herdlock::ops
