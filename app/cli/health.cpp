#include "app/cli/prometheus.h"
#include "ops/health/figures.h"

namespace herdlock::cli {
namespace {

struct HealthVerb {
    ExitCode run(ops::Session& session) const {
        const Checkup checkup = Checkup::of(session, options);
        if (prometheus) {
            printForPrometheus(checkup);
        } else if (context.json) {
            printJson(checkup.json());
        } else {
            printFindings(checkup);
            printFigures(checkup);
            printNodes(checkup.history.nodes());
        }
        const auto& sweep = checkup.survey.sweep;
        return sweep ? reportGaps(gapsOf(*sweep, checkup.locks)) : report(sweep.error());
    }

    static void printFindings(const Checkup& checkup) {
        std::vector<QStringList> rows;
        if (checkup.worst() == ops::Finding::Severity::Notice) {
            rows.push_back({"OK", QObject::tr("The cache is well.")});
        }
        for (const ops::Finding& finding : checkup.findings) {
            rows.push_back({nameOf(finding.severity).toUpper(), finding.sentence});
            rows.push_back({"", finding.advice});
        }
        printTable(rows);
        if (const QString omitted = checkup.omissionsText(); !omitted.isEmpty()) {
            printLine(omitted);
        }
    }

    static void printFigures(const Checkup& checkup) {
        const ops::HealthSample now = checkup.history.current();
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
        for (const auto& [within, keys] : checkup.expiring) {
            expiring += QObject::tr("%1 within %2")
                            .arg((*checkup.survey.forecast)->countText(keys), ops::shown(within));
        }
        rows.push_back({QObject::tr("Locks"), locks.isEmpty() ? "–" : locks.join(", ")});
        rows.push_back({QObject::tr("Expiring"), expiring.isEmpty() ? "–" : expiring.join(", ")});
        printLine({});
        printTable(rows);
    }

    static void printNodes(const std::vector<ops::NodeHealth>& nodes) {
        std::vector<QStringList> rows{{"NODE", "STATE", "SERVER", "UP FOR", "KEYS", "MEMORY", "HIT RATE"}};
        for (const ops::NodeHealth& node : nodes) {
            const auto& vitals = node.vitals;
            if (!vitals) {
                rows.push_back({node.name, vitals.error().code == ErrorCode::Unreachable ? "down" : "refused"});
                continue;
            }
            const auto uptime = vitals->uptime;
            const auto keys = vitals->keys;
            rows.push_back({node.name, "up", QString::fromStdString(vitals->product),
                            uptime ? ops::shown(*uptime) : "–", keys ? QString("%L1").arg(*keys) : "–",
                            memoryText(sampleOf(node)),
                            figure(ops::FigureId::HitRate).text(node.flow.hitRate())});
        }
        printLine({});
        printTable(rows);
    }

    const Context& context;
    Checkup::Options options{};
    bool prometheus = false;
};

} // namespace

Run defineHealth(CLI::App& verb, Context& context) {
    auto self = std::make_shared<HealthVerb>(context);
    self->options.addTo(verb, context);
    verb.add_flag("--prometheus", self->prometheus, "Print gauges in Prometheus's text format");
    return onSession(self);
}

} // namespace herdlock::cli
