#include "app/cli/checkup.h"
#include "ops/health/figures.h"

namespace herdlock::cli {
namespace {

/// What follows a bar is read as performance data, and a key can hold one.
QString pluginText(QString text) {
    return text.replace('|', "\\x7c").replace('\n', ' ');
}

struct CheckVerb {
    [[nodiscard]] ExitCode run() const {
        const auto session = context.openSession();
        if (!session) {
            return cannotCheck(context, ops::shown(session.error()));
        }
        Checkup checkup = Checkup::of(**session, options);
        if (const auto& sweep = checkup.survey.sweep; !sweep && !checkup.findings.empty()) {
            checkup.findings.front().advice += passwordHint(sweep.error());
        }
        context.json ? printJson(checkup.json()) : printForPlugin(checkup);
        return static_cast<ExitCode>(checkup.pluginCode());
    }

    static void printForPlugin(const Checkup& checkup) {
        const bool isWell = checkup.worst() == ops::Finding::Severity::Notice;
        const QString data = performanceData(checkup.history.current());
        printLine("HERDLOCK " + checkup.status().toUpper() + " - " +
                  pluginText(isWell ? QObject::tr("The cache is well.") : checkup.findings.front().sentence) +
                  (data.isEmpty() ? data : " | " + data));
        for (const ops::Finding& finding : checkup.findings) {
            printLine(pluginText(nameOf(finding.severity) + ": " + finding.sentence + " " + finding.advice));
        }
        if (const QString omitted = checkup.omissionsText(); !omitted.isEmpty()) {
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
    Checkup::Options options{.settles = true};
};

} // namespace

ExitCode cannotCheck(const Context& context, const QString& why) {
    constexpr int unknown = 3;
    context.json ? printJson({{"status", "unknown"}, {"message", why}})
                 : printLine("HERDLOCK UNKNOWN - " + pluginText(why));
    return static_cast<ExitCode>(unknown);
}

Run defineCheck(CLI::App& verb, Context& context) {
    auto self = std::make_shared<CheckVerb>(context);
    self->options.addTo(verb, context);
    verb.footer("Exit codes: 0 well, 1 warning, 2 critical, 3 cannot tell.");
    return [self] { return self->run(); };
}

} // namespace herdlock::cli
