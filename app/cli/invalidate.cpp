#include "ops/actions/invalidate.h"

#include "app/cli/consent.h"

namespace herdlock::cli {
namespace {

struct InvalidateVerb {
    ExitCode run(ops::Session& session) const {
        session.recipes().reload();
        const auto plan = planInvalidate(session, key);
        const auto approval = plan.and_then([&](const ops::InvalidatePlan&) {
            return consent.obtain(session.profile(), ops::InvalidatePlan::consequence() + "\n" +
                                                         QObject::tr("Invalidate %1?").arg(ops::shown(key)));
        });
        return conclude(context, "key", key,
                        approval ? applyInvalidate(session, *plan, *approval) : approval.error());
    }

    const Context& context;
    std::string key{};
    Consent consent{};
};

} // namespace

Run defineInvalidate(CLI::App& verb, Context& context) {
    auto self = std::make_shared<InvalidateVerb>(context);
    addKey(verb, "KEY", self->key, "The key to drop, never a pattern");
    self->consent.addTo(verb);
    return onKey(self);
}

} // namespace herdlock::cli
