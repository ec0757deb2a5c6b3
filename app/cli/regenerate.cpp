#include "actions/regenerate/regenerate.h"

#include "app/cli/consent.h"
#include "app/cli/interruption.h"

namespace herdlock::cli {
namespace {

struct RegenerateVerb {
    ExitCode run(ops::Session& session) const {
        const auto plan =
            planRegenerate(session, {.key = key, .command = context.command, .settings = settings});
        const auto approval = plan.and_then([&](const ops::RegeneratePlan& made) {
            return consent.obtain(session.profile(), std::nullopt, {made.builder.recipe().account()});
        });
        return conclude(context, "key", key,
                        approval ? applyRegenerate(session, *plan, *approval, Interruption().token())
                                 : approval.error());
    }

    const Context& context;
    std::string key{};
    ops::Settings settings{};
    Consent consent{};
};

} // namespace

Run defineRegenerate(CLI::App& verb, Context& context) {
    auto self = std::make_shared<RegenerateVerb>(context);
    addKey(verb, "KEY", self->key, "The key to rebuild");
    addSettings(verb, self->settings);
    self->consent.addTo(verb);
    verb.footer("The matching recipe is used, unless the options are followed by: -- COMMAND...");
    return onKey(self);
}

} // namespace herdlock::cli
