#include "actions/warming/keep_warm.h"
#include "app/cli/consent.h"
#include "app/cli/interruption.h"
#include "app/cli/key_report.h"

#include <QScopeGuard>

#include <future>
#include <set>

namespace herdlock::cli {
namespace {

struct RefreshVerb {
    ExitCode run(ops::Session& session) const {
        const auto recipes = session.recipes().reload();
        if (std::ranges::all_of(recipes->all, [](const ops::Recipe& each) { return each.keep.empty(); })) {
            return report(
                {ops::Outcome::Kind::Invalid,
                 QObject::tr(
                     "No recipe keeps any key warm on this cache. Add a line such as keep = [\"product:{1..50}\"] to one.") +
                     (recipes->broken.empty() ? "" : "\n" + recipes->broken.front().message)});
        }
        const auto approval = consent.obtain(session.profile(), std::nullopt, accountsOfSchedules(session));
        if (!approval) {
            return report(approval.error());
        }
        const Interruption interruption;
        const ops::KeepWarmObserver observer{std::bind_front(printKeyResult, std::cref(context)),
                                             NewProblems()};
        if (once) {
            return report(refreshOnce(session, *approval, observer, interruption.token()));
        }
        // The keychain answers only through this thread's event loop.
        std::future<ops::Outcome> outcome;
        await([&](QObject* loop, const std::function<void()>& done) {
            outcome = std::async(std::launch::async, [&, loop, done] {
                const auto leave =
                    qScopeGuard([&] { QMetaObject::invokeMethod(loop, done, Qt::QueuedConnection); });
                return keepWarm(session, *approval, observer, interruption.token());
            });
        });
        return report(outcome.get());
    }

    /// Says when a schedule gets a problem, and when it is over. Each key's own failures are printed anyway.
    struct NewProblems {
        void operator()(const std::vector<ops::ScheduleStatus>& schedules) {
            std::set<QString> now;
            for (const ops::ScheduleStatus& schedule : schedules) {
                if (schedule.problem && now.insert(schedule.recipe).second &&
                    !troubled.contains(schedule.recipe)) {
                    warn(QString("%1: %2").arg(schedule.recipe, *schedule.problem));
                } else if (!schedule.problem && troubled.contains(schedule.recipe)) {
                    tell(QObject::tr("%1: working again.").arg(schedule.recipe));
                }
            }
            troubled = now;
        }

        std::set<QString> troubled;
    };

    const Context& context;
    bool once = false;
    Consent consent{};
};

} // namespace

Run defineRefresh(CLI::App& verb, Context& context) {
    auto self = std::make_shared<RefreshVerb>(context);
    verb.add_flag("--once", self->once, "Refresh what is due now, and exit: with 1 if any key failed");
    self->consent.addTo(verb);
    verb.footer("Without --once it runs until it gets SIGINT or SIGTERM, and follows changes to the recipes.");
    return onSession(self);
}

} // namespace herdlock::cli
