#include "app/cli/observation.h"
#include "diagnosis/health/figures.h"
#include "diagnosis/health/finding_text.h"
#include "monitor/reports/prometheus.h"

namespace herdlock::cli {
namespace {

struct HealthVerb {
    [[nodiscard]] ExitCode runOnAll() const {
        const auto caches = observation.reportAll(context);
        if (!caches) {
            return report(caches.error());
        }
        if (prometheus) {
            std::ranges::for_each(prometheusLines(*caches), printLine);
        } else if (context.json) {
            std::ranges::for_each(*caches, printJson, &ops::CacheReport::json);
        } else {
            printCaches(*caches);
        }
        ExitCode code = ExitCode::Done;
        for (const auto& [name, health] : *caches) {
            auto gaps = health ? health->snapshot().gaps() : std::vector{health.error()};
            if (const auto failed = health ? sweepFailureIn(health->snapshot()) : std::nullopt) {
                gaps = {*failed};
            }
            for (Error& gap : gaps) {
                gap.message = name.toStdString() + ": " + gap.message;
            }
            const ExitCode own = reportGaps(gaps);
            code = code == ExitCode::Done ? own : code;
        }
        return code;
    }

    static void printCaches(const std::vector<ops::CacheReport>& caches) {
        std::vector<QStringList> rows{{"STATUS", "CACHE", "HIT RATE", "MEMORY", "LOCKS"}};
        for (const ops::CacheReport& cache : caches) {
            const ops::HealthSample now =
                cache.health ? cache.health->snapshot().history->current() : ops::HealthSample();
            const ops::Figure& hitRate = figure(ops::FigureId::HitRate);
            rows.push_back({cache.status().toUpper(), cache.name, hitRate.text(hitRate.of(now)),
                            memoryText(now), now.locks ? ops::locksText(*now.locks).join(", ") : "–"});
        }
        printTable(rows);
        for (const ops::CacheReport& cache : caches) {
            if (cache.health && cache.health->snapshot().findings.empty()) {
                continue;
            }
            printLine("\n" + cache.name);
            if (cache.health) {
                printFindings(*cache.health);
            } else {
                printTable({{"UNKNOWN", cache.headline()}});
            }
        }
    }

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
        return failed ? report(*failed) : reportGaps(health.snapshot().gaps());
    }

    static void printFindings(const ops::HealthReport& health) {
        std::vector<QStringList> rows;
        if (health.isWell()) {
            rows.push_back({"OK", health.headline()});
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
                            .arg(ops::keyCountText(keys, health.isEstimate()), ops::displayText(within));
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
                rows.push_back({node.name, ops::stateText(stats.error()).toLower()});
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
    return [self, one = onSession(self)] { return self->observation.all ? self->runOnAll() : one(); };
}

} // namespace herdlock::cli
