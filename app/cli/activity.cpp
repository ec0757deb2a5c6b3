#include "app/cli/observation.h"
#include "diagnosis/health/finding_text.h"

namespace herdlock::cli {
namespace {

struct ActivityVerb {
    ExitCode run(ops::Session& session) const {
        const auto seen = ops::CacheMonitor(session).listenFor(time);
        if (!seen->server) {
            return report(seen->server.error());
        }
        const ops::Hearing& hearing = seen->hearing;
        const auto keys = std::span(hearing.activity->keys)
                              .first(std::min<std::size_t>(hearing.activity->keys.size(), limit.value_or(20)));
        if (context.json) {
            std::ranges::for_each(keys, printKey);
        } else if (!keys.empty()) {
            printForPeople(*seen, keys);
        } else if (!hearing.whyNoActivity && hearing.activity->keys.empty()) {
            tell(QObject::tr("No key was written or missed in %1.").arg(ops::displayText(time)));
        }
        const auto unheard = hearing.whyNoActivity ? hearing.whyNoActivity : hearing.interruption;
        return unheard ? report({ops::Outcome::Kind::Failed, *unheard}) : reportGaps(hearing.gaps);
    }

    static void printKey(const ops::KeyActivity& key) {
        printJson({{"key", key.title},
                   {"writes", static_cast<qint64>(key.writes)},
                   {"misses", jsonOf(std::optional<std::uint64_t>(key.misses))},
                   {"duplicate_rebuilds", static_cast<qint64>(key.duplicateRebuilds)},
                   {"rebuild_ms", jsonOf(key.rebuildTime)},
                   {"stampede", key.isStampeded}});
    }

    static void printForPeople(const ops::CacheSnapshot& seen, std::span<const ops::KeyActivity> keys) {
        const auto number = [](std::size_t count) { return QString("%L1").arg(count); };
        std::vector<QStringList> rows{{"KEY", "WRITES", "MISSES", "DUPLICATE REBUILDS", "MISSING FOR", ""}};
        for (const ops::KeyActivity& key : keys) {
            rows.push_back({key.title, number(key.writes), key.misses ? number(*key.misses) : "-",
                            number(key.duplicateRebuilds),
                            key.rebuildTime ? ops::displayText(*key.rebuildTime) : "-",
                            key.isStampeded ? "stampede" : ""});
        }
        printTable(rows);

        const ops::ActivitySnapshot& activity = *seen.hearing.activity;
        rows = {{"FAMILY", "REBUILDS", "WASTED ORIGIN CALLS PER HOUR"}};
        for (const ops::FamilyActivity& family : activity.families) {
            if (family.protection() != ops::FamilyActivity::Protection::NotSeen && rows.size() <= keys.size()) {
                rows.push_back({family.title, titleOf(family.protection()).toLower(),
                                QString("%L1").arg(qRound64(activity.wastedPerHour(family)))});
            }
        }
        if (rows.size() > 1) {
            printLine({});
            printTable(rows);
        }
        for (const ops::Finding& finding : seen.findings) {
            if (finding.kind == ops::Finding::Kind::Stampede) {
                printLine("\n" + textOf(finding).sentence + " " + textOf(finding).advice);
            }
        }
    }

    const Context& context;
    Millis time = 10s;
    std::optional<std::uint32_t> limit{};
};

} // namespace

Run defineActivity(CLI::App& verb, Context& context) {
    auto self = std::make_shared<ActivityVerb>(context);
    addParsed(verb, "--observe", self->time, parseDuration, "How long to listen (10s)")->type_name("D");
    addNumber(verb, "--limit", self->limit, "How many keys to print, worst first (20, at most 500)");
    return onSession(self);
}

} // namespace herdlock::cli
