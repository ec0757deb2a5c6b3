#include "monitor/reports/prometheus.h"

#include "diagnosis/health/figures.h"

namespace herdlock::ops {
namespace {

/// Adds its heading before its first value, so that one without any leaves no trace.
class Gauge {
public:
    Gauge(QStringList& lines, const QString& name, QString help)
        : m_lines(lines), m_name("herdlock_" + name), m_help(std::move(help)) {}

    void set(std::optional<double> value, const std::vector<std::pair<QString, QString>>& labels = {}) {
        if (!value) {
            return;
        }
        if (!std::exchange(m_begun, true)) {
            m_lines.append("# HELP " + m_name + " " + m_help);
            m_lines.append("# TYPE " + m_name + " gauge");
        }
        QStringList pairs;
        for (auto [label, text] : labels) {
            pairs +=
                label + "=\"" + text.replace('\\', R"(\\)").replace('"', R"(\")").replace('\n', R"(\n)") + '"';
        }
        m_lines.append(m_name + (pairs.isEmpty() ? QString() : "{" + pairs.join(',') + "}") + " " +
                       QString::number(*value, 'g', 15));
    }

private:
    QStringList& m_lines;
    QString m_name;
    QString m_help;
    bool m_begun = false;
};

void addNodes(QStringList& lines, const std::vector<NodeHealth>& nodes) {
    const auto forEachNode = [&](Gauge gauge, const auto& valueOf) {
        for (const NodeHealth& node : nodes) {
            gauge.set(valueOf(node), {{"node", node.name}});
        }
    };
    forEachNode({lines, "node_up", "Whether the node answers."},
                [](const NodeHealth& node) { return node.stats ? 1 : 0; });
    forEachNode({lines, "keys", "Keys on the node."},
                [](const NodeHealth& node) { return node.stats.value_or(NodeStats()).keys; });
    for (const Figure& figure : allFigures()) {
        forEachNode({lines, figure.name, QString(figure.untranslatedTitle) + ", while the node was watched."},
                    [&](const NodeHealth& node) { return figure.of(sampleOf(node)); });
    }
}

void addLocks(QStringList& lines, const CacheSnapshot& snapshot) {
    if (!snapshot.history->current().locks) {
        return;
    }
    Gauge gauge(lines, "locks",
                "Locks that are held, by verdict and by whether they guard the rebuild of a missing value.");
    for (std::size_t index = 0; index < VerdictCounts().size(); ++index) {
        const auto verdict = static_cast<Verdict>(index);
        for (const bool blocking : {false, true}) {
            gauge.set(std::ranges::count_if(snapshot.locks->snapshot().locks,
                                            [&](const LockReport& lock) {
                                                return lock.verdict() == verdict &&
                                                       lock.judgement.blocking == blocking;
                                            }),
                      {{"verdict", nameOf(verdict)}, {"blocking", blocking ? "true" : "false"}});
        }
    }
}

} // namespace

QStringList prometheusLines(const HealthReport& report) {
    const CacheSnapshot& snapshot = report.snapshot();
    QStringList lines;
    Gauge(lines, "status", "0 well, 1 warning, 2 critical, 3 unknown.").set(report.pluginCode());
    addNodes(lines, snapshot.history->nodes());
    addLocks(lines, snapshot);
    Gauge expiring(lines, "keys_expiring", "Keys that expire within this many seconds.");
    for (const auto& [within, keys] : report.expiring()) {
        expiring.set(keys, {{"within", QString::number(within / 1s)}});
    }
    Gauge findings(lines, "findings", "Findings of each kind.");
    for (const Finding::Kind kind : allFindingKinds()) {
        findings.set(std::ranges::count(snapshot.findings, kind, &Finding::kind), {{"kind", nameOf(kind)}});
    }
    return lines;
}

} // namespace herdlock::ops
