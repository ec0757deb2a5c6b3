#include "actions/release/release.h"

#include "actions/release/named_locks.h"
#include "app/cli/consent.h"
#include "app/cli/interruption.h"
#include "app/cli/observation.h"
#include "herdlock/store/text.h"

namespace herdlock::cli {
namespace {

/// Where watching for longer could make force unnecessary, says for how long.
ops::Outcome withHint(ops::Outcome refusal, const ops::LockReport& lock) {
    const auto limit = limitOf(lock.identity());
    if (refusal.kind == ops::Outcome::Kind::NeedsForce && limit &&
        lock.judgement.has(ops::Reason::WithinLimit)) {
        refusal.message +=
            " " +
            QObject::tr("To release it only if it becomes stale, watch it for longer: --observe %1")
                .arg(ops::displayText(durationText(std::chrono::ceil<std::chrono::seconds>(*limit) + 1s)));
    }
    return refusal;
}

struct ReleaseVerb {
    ExitCode run(ops::Session& session) {
        if (!more.empty() && (instance || force)) {
            return report({ops::Outcome::Kind::Invalid,
                           QObject::tr("--instance and --force are for one lock at a time.")});
        }
        warnOfBrokenFiles(session);
        std::vector names{lock};
        std::ranges::transform(more, std::back_inserter(names), unescapeKey);
        std::map<std::uint32_t, std::vector<std::string>> byDatabase;
        for (const auto inUse = databasesInUse(session); const std::string& name : names) {
            if (const auto database = databaseOfLock(session, inUse, name)) {
                byDatabase[*database].push_back(name);
            } else {
                note(name, database.error());
            }
        }
        for (const auto& [database, there] : byDatabase) {
            session.inDatabase(database).recipes().reload();
            releaseIn(session.inDatabase(database), there);
        }
        return code;
    }

    void releaseIn(ops::Session& session, const std::vector<std::string>& names) {
        std::vector<ops::ReleasePlan> plans;
        QStringList accounts;
        for (const ops::NamedLock& named : observeLocks(session, names, observation.options.time)) {
            const auto plan = named.seen.and_then([&](const ops::LockReport& seen) {
                return planRelease(
                    session.profile(),
                    {seen, instance ? std::optional(QString::fromStdString(*instance)) : std::nullopt, force});
            });
            if (plan) {
                plans.push_back(*plan);
                accounts += QStringList{plan->summary(session.clock()->now()), plan->lock.reasons().join(' '),
                                        plan->consequence()}
                                .join('\n');
            } else {
                note(named.name, named.seen ? withHint(plan.error(), *named.seen) : plan.error());
            }
        }
        if (dryRun) {
            for (qsizetype index = 0; const ops::ReleasePlan& plan : plans) {
                const QString& account = accounts[index++];
                if (context.json) {
                    printJson({{"lock", plan.lock.title}, {"outcome", "would-release"}, {"message", account}});
                }
                tell(QObject::tr("Would release. %1").arg(account));
            }
        } else if (!plans.empty()) {
            apply(session, plans, accounts.join("\n\n"));
        }
    }

    void apply(ops::Session& session, const std::vector<ops::ReleasePlan>& plans, const QString& account) {
        const QString question =
            plans.size() == 1 ? QObject::tr("Release it?") : QObject::tr("Release these %1?").arg(plans.size());
        const auto ended = [this](const ops::ReleasePlan& plan, const ops::Outcome& outcome) {
            note(plan.lock.name, outcome);
        };
        if (const auto approval = consent.obtain(session.profile(), account + "\n" + question)) {
            applyReleases(session, plans, *approval, ended, Interruption().token());
        } else {
            std::ranges::for_each(plans, [&](const ops::ReleasePlan& plan) { ended(plan, approval.error()); });
        }
    }

    /// The exit code is that of the first lock that was not released.
    void note(const std::string& name, const ops::Outcome& outcome) {
        const ExitCode ended = conclude(context, "lock", name, outcome);
        code = code == ExitCode::Done ? ended : code;
    }

    const Context& context;
    std::string lock{};
    std::vector<std::string> more{};
    std::optional<std::string> instance{};
    bool force = false;
    bool dryRun = false;
    Observation observation{};
    Consent consent{};
    ExitCode code = ExitCode::Done;
};

} // namespace

Run defineRelease(CLI::App& verb, Context& context) {
    auto self = std::make_shared<ReleaseVerb>(context);
    addKey(verb, "LOCK", self->lock, "The name of the lock, as `locks` prints it");
    verb.add_option("MORE", self->more, "More locks. Each gets its own verdict");
    verb.add_option("--instance", self->instance,
                    "Only if the lock still has this id, which `locks --json` prints as instance")
        ->type_name("ID");
    verb.add_flag("--force", self->force, "Even if its holder may be alive, or it may be data");
    verb.add_flag("--dry-run", self->dryRun, "Print what would happen, and change nothing");
    self->observation.addTo(verb, context);
    self->consent.addTo(verb);
    return onSession(self);
}

} // namespace herdlock::cli
