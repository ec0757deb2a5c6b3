#include "app/cli/observation.h"
#include "diagnosis/health/figures.h"
#include "diagnosis/health/finding_text.h"
#include "monitor/reports/prometheus.h"

namespace herdlock::cli {
namespace {

struct HealthVerb {
    ExitCode run(ops::Session& session) const {
        const ops::HealthReport health = observation.report(session);
        if (prometheus) {
            std::ranges::for_each(prometheusLines(health), printLine);
        } else if (context.json) {
            printJson(health.json());
        } else {
            printFindings(health);
            printFigures(health);
            printNodes(health.snapshot().history->nodes());
        }
        const auto failed = sweepFailureIn(health.snapshot());
        return failed ? report(*failed) : reportGaps(gapsIn(health.snapshot()));
    }

    static void printFindings(const ops::HealthReport& health) {
        std::vector<QStringList> rows;
        if (health.isWell()) {
            rows.push_back({"OK", QObject::tr("The cache is well.")});
        }
        for (const ops::Finding& finding : health.snapshot().findings) {
            const auto [sentence, advice] = textOf(finding);
            rows.push_back({nameOf(finding.severity).toUpper(), sentence});
            rows.push_back({"", advice});
        }
        printTable(rows);
        if (const QString omitted = health.omissionsText(); !omitted.isEmpty()) {
            printLine(omitted);
        }
    }

    static void printFigures(const ops::HealthReport& health) {
        const ops::HealthSample now = health.snapshot().history->current();
        std::vector<QStringList> rows;
        for (const ops::Figure& figure : ops::allFigures()) {
            rows.push_back({figure.title(), figure.text(figure.of(now))});
        }
        QStringList locks;
        for (std::size_t verdict = 0; now.locks && verdict < now.locks->size(); ++verdict) {
            locks +=
                QString("%L1 %2").arg(now.locks->at(verdict)).arg(nameOf(static_cast<ops::Verdict>(verdict)));
        }
        QStringList expiring;
        for (const auto& [within, keys] : health.expiring()) {
            expiring += QObject::tr("%1 within %2")
                            .arg((*health.snapshot().forecast)->countText(keys), ops::displayText(within));
        }
        rows.push_back({QObject::tr("Locks"), locks.isEmpty() ? "–" : locks.join(", ")});
        rows.push_back({QObject::tr("Expiring"), expiring.isEmpty() ? "–" : expiring.join(", ")});
        printLine({});
        printTable(rows);
    }

    static void printNodes(const std::vector<ops::NodeHealth>& nodes) {
        std::vector<QStringList> rows{{"NODE", "STATE", "SERVER", "UP FOR", "KEYS", "MEMORY", "HIT RATE"}};
        for (const ops::NodeHealth& node : nodes) {
            const auto& stats = node.stats;
            if (!stats) {
                rows.push_back({node.name, stats.error().code == ErrorCode::Unreachable ? "down" : "refused"});
                continue;
            }
            const auto uptime = stats->uptime;
            const auto keys = stats->keys;
            rows.push_back({node.name, "up", QString::fromStdString(stats->product),
                            uptime ? ops::displayText(*uptime) : "–", keys ? QString("%L1").arg(*keys) : "–",
                            memoryText(sampleOf(node)),
                            figure(ops::FigureId::HitRate).text(node.delta.hitRate())});
        }
        printLine({});
        printTable(rows);
    }

    const Context& context;
    Observation observation{};
    bool prometheus = false;
};

} // namespace

Run defineHealth(CLI::App& verb, Context& context) {
    auto self = std::make_shared<HealthVerb>(context);
    self->observation.addToHealthVerb(verb, context);
    verb.add_flag("--prometheus", self->prometheus, "Print gauges in Prometheus's text format");
    return onSession(self);
}

} // namespace herdlock::cli
