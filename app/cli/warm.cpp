#include "actions/warming/warm.h"

#include "actions/warming/warm_forecast.h"
#include "app/cli/consent.h"
#include "app/cli/interruption.h"
#include "app/cli/key_report.h"
#include "catalog/keys/key_range.h"
#include "monitor/queries/key_scan.h"

#include <unistd.h>

namespace herdlock::cli {
namespace {

Result<ops::KeyList> matchingKeys(const ops::Session& session, const std::string& glob) {
    const ops::KeyScan scan{
        .glob = ops::typedGlob(glob), .detail = Detail::Name, .limit = ops::mostWarmKeys + 1};
    return listKeys(session.inspector(), *session.clock(), scan, {})
        .and_then([&](const ops::KeyListing& listing) -> Result<ops::KeyList> {
            if (!listing.summary.gaps.empty()) {
                return tl::unexpected(listing.summary.gaps.front());
            }
            ops::KeyList list{.from = QObject::tr("the keys like %1").arg(ops::displayText(glob))};
            const ops::LockNames names = session.lockNames();
            for (ops::RowId id = 0; id < listing.table.size(); ++id) {
                if (!names.keyOf(listing.table.name(id))) {
                    list.keys.emplace_back(listing.table.name(id));
                }
            }
            return ops::checkKeyCount(listing.table.size()).map([&] { return std::move(list); });
        });
}

QJsonObject jsonOfTarget(const ops::WarmPlan& plan, const ops::Target& target) {
    const QString recipe = target.builder == nullptr ? QString() : target.builder->recipe().name;
    const QString left = target.refusal ? target.refusal->name() : nameOf(target.need);
    const auto ttl = plan.rebuilds(target) ? target.ttl() : std::nullopt;
    return {{"key", ops::displayText(target.key)},
            {"outcome", plan.rebuilds(target) ? "would-regenerate" : left},
            {"state", nameOf(target.need)},
            {"recipe", recipe.isEmpty() ? QJsonValue() : recipe},
            {"message", target.refusal ? target.refusal->message : QJsonValue()},
            {"ttl_ms", jsonOf(ttl ? ttl->ttl : Ttl())},
            {"ttl_reason", ttl ? ttl->basisName() : QJsonValue()}};
}

struct WarmVerb {
    ExitCode run(ops::Session& session) const {
        session.recipes().reload();
        const auto plan = keys(session).map_error(ops::Outcome::of).and_then([&](ops::KeyList list) {
            return (dryRun ? ops::Planned<void>() : checkWritable(session)).and_then([&] {
                return planWarm(session,
                                {.list = std::move(list),
                                 .command = context.command,
                                 .settings = settings,
                                 .all = all,
                                 .trials = trials(),
                                 .lastFor = lastFor},
                                {});
            });
        });
        if (!plan) {
            return report(plan.error());
        }
        tell((*plan)->summary());
        for (const QString& ttl : (*plan)->ttls) {
            tell(QObject::tr("TTL for %1").arg(ttl));
        }
        std::ranges::for_each((*plan)->doubts, tell);
        std::ranges::for_each((*plan)->warnings, warn);
        if (const QString time = estimateText(**plan, pace); !time.isEmpty()) {
            tell(time);
        }
        if (const ops::Outcome* refusal = (*plan)->firstRefusal(); refusal != nullptr && !dryRun) {
            tell(refusal->message);
        }
        if (dryRun) {
            printPlan(**plan);
            return ExitCode::Done;
        }
        if ((*plan)->targets.empty()) {
            return ExitCode::Done;
        }
        const auto approval = consent.obtain(session.profile(), std::nullopt, (*plan)->accounts());
        return report(approval ? perform(session, *plan, *approval) : approval.error());
    }

    [[nodiscard]] ops::SourceTrials trials() const {
        if (estimates) {
            return ops::SourceTrials::Timed;
        }
        return dryRun ? ops::SourceTrials::UnlessPlainText : ops::SourceTrials::IfSerialized;
    }

    [[nodiscard]] Result<ops::KeyList> keys(const ops::Session& session) const {
        if (file) {
            return ops::KeyList::readFrom(QString::fromStdString(*file), {QString::fromStdString(column),
                                                                          QString::fromStdString(keyTemplate)});
        }
        if (match) {
            return matchingKeys(session, *match);
        }
        if (!range) {
            return ops::failure(ErrorCode::InvalidArgument,
                                QObject::tr("Name the keys with --from, --range or --match."));
        }
        return ops::expandRanges(QString::fromStdString(*range), ops::mostWarmKeys)
            .map([&](std::vector<std::string> expanded) {
                return ops::KeyList{std::move(expanded), ops::displayText(*range)};
            });
    }

    void printPlan(const ops::WarmPlan& plan) const {
        for (const ops::Target& target : plan.targets) {
            if (context.json) {
                printJson(jsonOfTarget(plan, target));
            } else {
                printLine(nameOf(target.need).leftJustified(9) + "  " + ops::displayText(target.key) +
                          (target.refusal ? "  " + target.refusal->message : ""));
            }
        }
    }

    ops::Outcome perform(ops::Session& session, const std::shared_ptr<const ops::WarmPlan>& plan,
                         const ops::Approval& approval) const {
        // On a screen, thousands of good keys would hide the few that failed.
        const bool briefly = !context.json && isatty(STDOUT_FILENO) != 0;
        StatusLine status;
        ops::WarmRun run(
            plan, pace, session.clock(), [&](const ops::Target& target, const ops::KeyResult& result) {
                if (!briefly ||
                    (!result.outcome.succeeded() && endingOf(result.outcome) != ops::Ending::NotTried)) {
                    status.above([&] { printKeyResult(context, target, result); });
                }
            });
        const std::jthread ticker([&](const std::stop_token& done) {
            while (session.clock()->sleepFor(250ms, done)) {
                status.show(run.progress().pace());
            }
        });
        return applyWarm(session, run, approval, Interruption().token());
    }

    const Context& context;
    std::optional<std::string> file{};
    std::optional<std::string> range{};
    std::optional<std::string> match{};
    std::string column{};
    std::string keyTemplate{};
    std::optional<Millis> lastFor{};
    ops::Settings settings{};
    ops::Pace pace{};
    bool all = false;
    bool dryRun = false;
    bool estimates = false;
    Consent consent{};
};

} // namespace

Run defineWarm(CLI::App& verb, Context& context) {
    auto self = std::make_shared<WarmVerb>(context);
    CLI::Option* from =
        verb.add_option("--from", self->file,
                        "A list, table, JSON or sitemap, from a file or a URL; - is standard input")
            ->type_name("FILE");
    verb.add_option("--column", self->column, "The table's column or the JSON field to take (key)")
        ->type_name("NAME")
        ->needs(from);
    verb.add_option("--key", self->keyTemplate,
                    "Makes a key of each entry: 'product:{value}', or with {url} or {path}")
        ->type_name("TEMPLATE")
        ->needs(from);
    CLI::Option* range = verb.add_option("--range", self->range, "Such as 'product:{1..5000}'")
                             ->type_name("KEYS")
                             ->excludes(from);
    verb.add_option("--match", self->match, "The cached keys that match")
        ->type_name("GLOB")
        ->excludes(from, range);
    addParsed(verb, "--concurrency", self->pace.concurrency, ofText(ops::parseConcurrency), "Keys at once (4)")
        ->type_name("N");
    addParsed(verb, "--rate", self->pace.perSecond, ofText(ops::parseRate), "Keys a second (no limit)")
        ->type_name("N");
    verb.add_flag("--all", self->all, "Also rebuild keys that are outside their refresh window");
    addDuration(verb, "--last-for", self->lastFor, "Also rebuild keys that would expire within this time");
    verb.add_flag("--estimate", self->estimates,
                  "Time each source for three keys, storing nothing, to estimate the run");
    verb.add_flag("--dry-run", self->dryRun,
                  "Print the plan, and store nothing. It may try each source for up to three keys");
    addSettings(verb, self->settings);
    addDuration(verb, "--refresh-at", self->settings.refreshAt,
                "A key is due once this much TTL is left (a sixth)");
    self->consent.addTo(verb);
    verb.footer(
        "Each key's recipe is used, unless the options are followed by: -- COMMAND...\nThe jitter is 10% by default. It exits with 1 if any key failed, or will not last for --last-for.");
    return onSession(self);
}

} // namespace herdlock::cli
