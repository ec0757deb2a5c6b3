#include "app/cli/observation.h"
#include "monitor/reports/lock_json.h"

namespace herdlock::cli {
namespace {

struct LocksVerb {
    ExitCode run(ops::Session& session) const {
        warnOfBrokenFiles(session);
        const auto observed = observation.run(session);
        if (const auto& unsaved = observed->locks->snapshot().unsaved) {
            warn(QObject::tr("ages will start again in the next run. %1").arg(ops::displayText(*unsaved)));
        }
        if (const auto failed = sweepFailureIn(*observed)) {
            return report(*failed);
        }
        const ops::LockSnapshot& snapshot = observed->locks->snapshot();
        const auto gaps = gapsIn(*observed);
        if (context.json) {
            const ops::Masks masks = session.masks();
            for (const ops::LockReport& lock : snapshot.locks) {
                printJson(ops::jsonOf(lock, masks));
            }
        } else if (!snapshot.locks.empty()) {
            printLocks(snapshot.locks);
        } else if (gaps.empty()) {
            tell(QObject::tr("No locks were found."));
        }
        if (!context.json) {
            tell(ops::notLookedAt(snapshot.coverage.omissions(session.profile().url)));
        }
        return reportGaps(gaps);
    }

    static void printLocks(const std::vector<ops::LockReport>& locks) {
        std::vector<QStringList> rows{
            {"VERDICT", "KIND", "LOCK", "HOLDER", "HELD FOR", "LEASE LEFT", "INSTANCE"}};
        std::set<const ops::LockFamily*> printed;
        for (const ops::LockReport& lock : locks) {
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
