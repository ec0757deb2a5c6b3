#include "app/cli/prometheus.h"

#include "ops/health/figures.h"

namespace herdlock::cli {
namespace {

/// Prints its heading before its first value, so that one without any leaves no trace.
class Gauge {
public:
    Gauge(const QString& name, QString help) : m_name("herdlock_" + name), m_help(std::move(help)) {}

    void set(std::optional<double> value, const std::vector<std::pair<QString, QString>>& labels = {}) {
        if (!value) {
            return;
        }
        if (!std::exchange(m_begun, true)) {
            printLine("# HELP " + m_name + " " + m_help);
            printLine("# TYPE " + m_name + " gauge");
        }
        QStringList pairs;
        for (auto [label, text] : labels) {
            pairs +=
                label + "=\"" + text.replace('\\', R"(\\)").replace('"', R"(\")").replace('\n', R"(\n)") + '"';
        }
        printLine(m_name + (pairs.isEmpty() ? QString() : "{" + pairs.join(',') + "}") + " " +
                  QString::number(*value, 'g', 15));
    }

private:
    QString m_name;
    QString m_help;
    bool m_begun = false;
};

void printNodes(const std::vector<ops::NodeHealth>& nodes) {
    const auto forEachNode = [&](Gauge gauge, const auto& valueOf) {
        for (const ops::NodeHealth& node : nodes) {
            gauge.set(valueOf(node), {{"node", node.name}});
        }
    };
    forEachNode({"node_up", "Whether the node answers."},
                [](const ops::NodeHealth& node) { return node.vitals ? 1 : 0; });
    forEachNode({"keys", "Keys on the node."},
                [](const ops::NodeHealth& node) { return node.vitals.value_or(NodeVitals()).keys; });
    for (const ops::Figure& figure : ops::allFigures()) {
        forEachNode({figure.name, QString(figure.untranslatedTitle) + ", while the node was watched."},
                    [&](const ops::NodeHealth& node) { return figure.of(sampleOf(node)); });
    }
}

void printLocks(const Checkup& checkup) {
    if (!checkup.history.current().locks) {
        return;
    }
    Gauge gauge("locks",
                "Locks that are held, by verdict and by whether they guard the rebuild of a missing value.");
    for (std::size_t index = 0; index < ops::VerdictCounts().size(); ++index) {
        const auto verdict = static_cast<ops::Verdict>(index);
        for (const bool blocking : {false, true}) {
            gauge.set(std::ranges::count_if(checkup.locks.locks,
                                            [&](const ops::LockReport& lock) {
                                                return lock.verdict() == verdict &&
                                                       lock.judgement.blocking == blocking;
                                            }),
                      {{"verdict", nameOf(verdict)}, {"blocking", blocking ? "true" : "false"}});
        }
    }
}

} // namespace

void printForPrometheus(const Checkup& checkup) {
    Gauge("status", "0 well, 1 warning, 2 critical, 3 unknown.").set(checkup.pluginCode());
    printNodes(checkup.history.nodes());
    printLocks(checkup);
    Gauge expiring("keys_expiring", "Keys that expire within this many seconds.");
    for (const auto& [within, keys] : checkup.expiring) {
        expiring.set(keys, {{"within", QString::number(within / 1s)}});
    }
    Gauge findings("findings", "Findings of each kind.");
    for (int index = 0; index <= static_cast<int>(ops::Finding::Kind::Unseen); ++index) {
        const auto kind = static_cast<ops::Finding::Kind>(index);
        findings.set(std::ranges::count(checkup.findings, kind, &ops::Finding::kind), {{"kind", nameOf(kind)}});
    }
}

} // namespace herdlock::cli
