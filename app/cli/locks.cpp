#include "app/cli/observation.h"

namespace herdlock::cli {
namespace {

struct LocksVerb {
    ExitCode run(ops::Session& session) const {
        prepareToJudge(session);
        const auto swept = session.locks().sweep(observation.depth(), {});
        if (!swept) {
            return report(swept.error());
        }
        ops::LockSnapshot snapshot;
        observation.run(session, [&] {
            snapshot = session.locks().poll();
            if (snapshot.unsaved) {
                warn(QObject::tr("ages will start again in the next run. %1")
                         .arg(ops::shown(*snapshot.unsaved)));
            }
            return !snapshot.locks.empty();
        });

        const auto gaps = gapsOf(*swept, snapshot);
        if (context.json) {
            std::ranges::for_each(snapshot.locks, [](const ops::LockReport& lock) { printJson(jsonOf(lock)); });
        } else if (!snapshot.locks.empty()) {
            printLocks(snapshot.locks);
        } else if (gaps.empty()) {
            tell(QObject::tr("No locks are held."));
        }
        return reportGaps(gaps);
    }

    static void printLocks(const std::vector<ops::LockReport>& locks) {
        std::vector<QStringList> rows{{"VERDICT", "LOCK", "HOLDER", "HELD FOR", "LEASE LEFT", "INSTANCE"}};
        for (const ops::LockReport& lock : locks) {
            rows.push_back({nameOf(lock.verdict()) + (lock.judgement.blocking ? ", blocking" : ""), lock.title,
                            lock.holderText(), lock.ageText(),
                            lock.evidence.hidesTtl ? ops::unknownTtl() : ops::shownTtl(lock.evidence.ttl),
                            lock.identity().instance.value_or("-")});
            if (lock.isProblem()) {
                std::ranges::for_each(lock.judgement.reasons,
                                      [&](const QString& reason) { rows.push_back({"", reason}); });
            }
        }
        printTable(rows);
    }

    const Context& context;
    Observation observation{};
};

} // namespace

Run defineLocks(CLI::App& verb, Context& context) {
    auto self = std::make_shared<LocksVerb>(context);
    self->observation.addTo(verb, context);
    return onSession(self);
}

} // namespace herdlock::cli
