#include "actions/invalidate/invalidate.h"

#include "app/cli/consent.h"

namespace herdlock::cli {
namespace {

struct InvalidateVerb {
    ExitCode run(ops::Session& session) const {
        session.recipes().reload();
        auto plan = planInvalidate(session, key);
        const auto approval = plan.and_then([&](ops::InvalidatePlan& made) {
            made.force = force;
            return checkForced(made).and_then([&] {
                return consent.obtain(session.profile(),
                                      made.risk.value_or(ops::InvalidatePlan::consequence()) + "\n" +
                                          QObject::tr("Invalidate %1?").arg(ops::displayText(key)));
            });
        });
        return conclude(context, "key", key,
                        approval ? applyInvalidate(session, *plan, *approval) : approval.error());
    }

    const Context& context;
    std::string key{};
    bool force = false;
    Consent consent{};
};

} // namespace

Run defineInvalidate(CLI::App& verb, Context& context) {
    auto self = std::make_shared<InvalidateVerb>(context);
    addKey(verb, "KEY", self->key, "The key to delete, never a pattern");
    verb.add_flag("--force", self->force, "Even if it is a list, hash or the like, or its lock is stuck");
    self->consent.addTo(verb);
    return onKey(self);
}

} // namespace herdlock::cli
