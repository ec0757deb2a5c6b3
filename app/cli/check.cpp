#include "app/cli/observation.h"
#include "diagnosis/health/figures.h"
#include "diagnosis/health/finding_text.h"

#include <QJsonArray>

namespace herdlock::cli {
namespace {

/// What follows a bar is read as performance data, and a key can hold one.
QString pluginText(QString text) {
    return text.replace('|', "\\x7c").replace('\n', ' ');
}

struct CheckVerb {
    [[nodiscard]] ExitCode run() const { return observation.all ? checkAll() : checkOne(); }

    [[nodiscard]] ExitCode checkAll() const {
        const auto caches = observation.reportAll(context);
        if (!caches) {
            return cannotCheck(context, ops::displayText(caches.error()));
        }
        const ops::CacheReport& worst = caches->front();
        if (context.json) {
            std::ranges::for_each(*caches, printJson, &ops::CacheReport::json);
        } else {
            const auto well =
                std::ranges::count_if(*caches, [](const ops::CacheReport& cache) { return !cache.severity(); });
            const QString count = QObject::tr("%1 of %2 caches are healthy.").arg(well).arg(caches->size());
            printLine(
                "HERDLOCK " + worst.status().toUpper() + " - " +
                pluginText(worst.severity() ? worst.name + ": " + worst.headline() + " " + count : count));
            for (const ops::CacheReport& cache : *caches) {
                printLine(pluginText(cache.name + ": " + cache.status() + ": " + cache.headline()));
            }
        }
        return static_cast<ExitCode>(pluginCodeOf(worst.severity()));
    }

    [[nodiscard]] ExitCode checkOne() const {
        const auto session = context.openSession();
        if (!session) {
            return cannotCheck(context, ops::displayText(session.error()));
        }
        const ops::HealthReport health = observation.report(**session);
        const auto failed = sweepFailureIn(health.snapshot());
        const QString hint = failed ? passwordHint(*failed) : QString();
        if (context.json) {
            printJson(withHint(health.json(), hint));
        } else {
            printForPlugin(health, hint);
        }
        return static_cast<ExitCode>(health.pluginCode());
    }

    /// It goes after the advice of the first finding.
    static QJsonObject withHint(QJsonObject health, const QString& hint) {
        if (QJsonArray findings = health["findings"].toArray(); !findings.isEmpty()) {
            QJsonObject first = findings.first().toObject();
            first["advice"] = first["advice"].toString() + hint;
            findings.replace(0, first);
            health["findings"] = findings;
        }
        return health;
    }

    static void printForPlugin(const ops::HealthReport& health, QString hint) {
        const auto& findings = health.snapshot().findings;
        const QString data = performanceData(health.snapshot().history->current());
        printLine("HERDLOCK " + health.status().toUpper() + " - " + pluginText(health.headline()) +
                  (data.isEmpty() ? data : " | " + data));
        for (const ops::Finding& finding : findings) {
            const auto [sentence, advice] = textOf(finding);
            printLine(pluginText(nameOf(finding.severity) + ": " + sentence + " " + advice +
                                 std::exchange(hint, {})));
        }
        if (const QString omitted = health.omissionsText(); !omitted.isEmpty()) {
            printLine(pluginText(omitted));
        }
    }

    static QString performanceData(const ops::HealthSample& now) {
        QStringList data;
        for (std::size_t verdict = 0; now.locks && verdict < now.locks->size(); ++verdict) {
            data +=
                QString("%1=%2").arg(nameOf(static_cast<ops::Verdict>(verdict))).arg(now.locks->at(verdict));
        }
        for (const ops::Figure& figure : ops::allFigures()) {
            if (const auto value = figure.of(now)) {
                data += QString("%1=%2")
                            .arg(figure.name)
                            .arg(*value, 0, 'f', figure.unit == ops::Figure::Unit::Bytes ? 0 : 6);
            }
        }
        return data.join(' ');
    }

    const Context& context;
    Observation observation{{.settles = true}};
};

} // namespace

ExitCode cannotCheck(const Context& context, const QString& why) {
    constexpr int unknown = 3;
    if (context.json) {
        printJson({{"status", "unknown"}, {"message", why}});
    } else {
        printLine("HERDLOCK UNKNOWN - " + pluginText(why));
    }
    return static_cast<ExitCode>(unknown);
}

Run defineCheck(CLI::App& verb, Context& context) {
    auto self = std::make_shared<CheckVerb>(context);
    self->observation.addToHealthVerb(verb, context);
    verb.footer("Exit codes: 0 healthy, 1 warning, 2 critical, 3 cannot tell.");
    return [self] { return self->run(); };
}

} // namespace herdlock::cli
