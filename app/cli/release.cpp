#include "ops/actions/release.h"

#include "app/cli/consent.h"
#include "app/cli/observation.h"

namespace herdlock::cli {
namespace {

struct ReleaseVerb {
    ExitCode run(ops::Session& session) const {
        const auto plan =
            ops::checkWritable(session.profile())
                .and_then([&] { return observe(session); })
                .and_then([&](const ops::LockReport& seen) {
                    return planRelease(
                        session.profile(),
                        {seen, instance ? std::optional(QString::fromStdString(*instance)) : std::nullopt,
                         force});
                });
        if (!plan) {
            return conclude(context, "lock", lock, plan.error());
        }
        const QString account =
            QStringList{plan->summary(), plan->lock.judgement.reasons.join(' '), plan->consequence()}.join(
                '\n');
        if (dryRun) {
            if (context.json) {
                printJson({{"lock", ops::shown(lock)}, {"outcome", "would-release"}, {"message", account}});
            }
            tell(QObject::tr("Would release. %1").arg(account));
            return ExitCode::Done;
        }
        const auto approval = consent.obtain(session.profile(), account + "\n" + QObject::tr("Release it?"));
        return conclude(context, "lock", lock,
                        approval ? applyRelease(session, *plan, *approval) : approval.error());
    }

    /// Watches the instance that is there now. One that comes later is not what the operator meant.
    ops::Planned<ops::LockReport> observe(ops::Session& session) const {
        session.recipes().reload();
        std::optional<ops::LockReport> first;
        ops::Planned<ops::LockReport> seen;
        observation.run(session, [&] {
            seen = session.locks()
                       .look(lock)
                       .map_error(ops::Outcome::of)
                       .and_then([&](const std::optional<ops::LockReport>& now) -> decltype(seen) {
                           if (!now) {
                               return tl::unexpected(ops::lockIsGone(lock));
                           }
                           if (first && !now->isSameInstance(*first)) {
                               return tl::unexpected(ops::lockChanged(lock));
                           }
                           first = now;
                           return *now;
                       });
            return seen && seen->evidence.watched;
        });
        return seen;
    }

    const Context& context;
    std::string lock{};
    std::optional<std::string> instance{};
    bool force = false;
    bool dryRun = false;
    Observation observation{};
    Consent consent{};
};

} // namespace

Run defineRelease(CLI::App& verb, Context& context) {
    auto self = std::make_shared<ReleaseVerb>(context);
    addKey(verb, "LOCK", self->lock, "The lock's own name, as `locks` prints it");
    verb.add_option("--instance", self->instance, "Only if it is still this instance")->type_name("ID");
    verb.add_flag("--force", self->force, "Even if its holder may be alive");
    verb.add_flag("--dry-run", self->dryRun, "Say what would happen");
    self->observation.addTo(verb, context);
    self->consent.addTo(verb);
    return onSession(self);
}

} // namespace herdlock::cli
