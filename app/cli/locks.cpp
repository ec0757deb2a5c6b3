#include "app/cli/observation.h"
#include "monitor/reports/lock_json.h"

namespace herdlock::cli {
namespace {

struct LocksVerb {
    ExitCode run(ops::Session& session) const {
        warnOfBrokenFiles(session);
        const auto observed = observation.run(session);
        if (const auto& unsaved = observed->own().locks->snapshot().unsaved) {
            warn(QObject::tr("ages will start again in the next run. %1").arg(ops::displayText(*unsaved)));
        }
        if (const auto failed = sweepFailureIn(*observed)) {
            return report(*failed);
        }
        const auto locks = observed->locks();
        const auto gaps = observed->gaps();
        const auto sweep = observed->sweep();
        if (const auto misplacement = sweep ? sweep->summary->misplacement : std::nullopt;
            misplacement && gaps.empty()) {
            warn(ops::displayText(misplacement->cause));
        }
        if (context.json) {
            const ops::Masks masks = session.masks();
            for (const ops::LockReport* lock : locks) {
                printJson(ops::jsonOf(*lock, masks, session.profile().url.kind));
            }
        } else if (!locks.empty()) {
            printLocks(locks, session.database());
        } else if (gaps.empty()) {
            tell(QObject::tr("No locks were found."));
        }
        if (!context.json) {
            tell(ops::notLookedAt(observed->omissions()));
        }
        return reportGaps(gaps);
    }

    static void printLocks(const std::vector<const ops::LockReport*>& locks, std::uint32_t ownDatabase) {
        const bool showsDatabase =
            std::ranges::count(locks, ownDatabase, &ops::LockReport::database) != std::ssize(locks);
        std::vector<QStringList> rows{
            {"VERDICT", "KIND", "LOCK", "HOLDER", "HELD FOR", "LEASE LEFT", "INSTANCE"}};
        const auto addDatabase = [&](const QString& text) {
            if (showsDatabase) {
                rows.back().insert(2, text);
            }
        };
        addDatabase("DB");
        std::set<const ops::LockFamily*> printed;
        for (const ops::LockReport* each : locks) {
            const ops::LockReport& lock = *each;
            const QString kind = nameOf(lock.identity().kind);
            if (!lock.family) {
                rows.push_back({nameOf(lock.verdict()) + (lock.judgement.blocking ? ", blocking" : ""), kind,
                                lock.title, lock.holderText(), lock.ageText(),
                                lock.evidence.hidesTtl ? ops::unknownTtl() : ops::displayTtl(lock.evidence.ttl),
                                lock.identity().instance.value_or("-")});
            } else if (printed.insert(lock.family.get()).second) {
                rows.push_back({nameOf(lock.verdict()), kind, lock.family->title,
                                QObject::tr("%1 keys, such as %2").arg(lock.family->countText(), lock.title)});
            } else {
                continue;
            }
            addDatabase(QString::number(lock.database));
            for (const QString& reason : lock.isProblem() ? lock.reasons() : QStringList()) {
                rows.push_back({"", reason});
            }
            if (lock.isProblem() && !lock.hasSafeRelease()) {
                rows.push_back({"", lock.identity().convention->insteadOfRelease});
            }
        }
        printTable(rows);
        if (std::ranges::any_of(locks, &ops::LockReport::isOnlyPossible)) {
            tell(QObject::tr(
                "A possible lock may be data. To say what such keys are: herdlockctl conventions add --help"));
        }
    }

    const Context& context;
    Observation observation{{.locksOnly = true}};
};

} // namespace

Run defineLocks(CLI::App& verb, Context& context) {
    auto self = std::make_shared<LocksVerb>(context);
    self->observation.addTo(verb, context);
    return onSession(self);
}

} // namespace herdlock::cli
