#include "actions/regenerate/fetch.h"

#include "app/cli/consent.h"
#include "app/cli/interruption.h"

namespace herdlock::cli {
namespace {

struct FetchVerb {
    ExitCode run(ops::Session& session) const {
        session.recipes().reload();
        const auto fetched = perform(session);
        if (!fetched) {
            return report(fetched.error());
        }
        const bool unstored = fetched->source == Fetched::Source::Unstored;
        if (const auto& problem = fetched->problem) {
            warn((unstored ? QObject::tr("the value may not have been stored. %1")
                           : QObject::tr("the old value was not refreshed. %1"))
                     .arg(ops::displayText(*problem)));
        } else if (unstored) {
            warn(QObject::tr(
                "the value was not stored: meanwhile its lock was lost, or the key was invalidated."));
        }
        print(fetched->value.bytes);
        return ExitCode::Done;
    }

    [[nodiscard]] ops::Planned<Fetched> perform(const ops::Session& session) const {
        if (!fetchNeedsApproval(session.profile())) {
            return fetch(session, request, {}, Interruption().token());
        }
        if (auto value = freshValue(session, request)) {
            return Fetched{std::move(*value)};
        }
        return consent.obtain(session.profile(), std::nullopt, {accountOf(request)})
            .and_then([&](const ops::Approval& approval) {
                return fetch(session, request, approval, Interruption().token());
            });
    }

    const Context& context;
    ops::FetchRequest request{};
    Consent consent{};
};

} // namespace

Run defineFetch(CLI::App& verb, Context& context) {
    auto self = std::make_shared<FetchVerb>(context);
    ops::FetchRequest& request = self->request;
    addKey(verb, "KEY", request.key, "The key to read");
    addParsed(verb, "--strategy", request.strategy, strategyNamed,
              "none, wait, status, early (the default) or xfetch")
        ->type_name("NAME");
    addDuration(verb, "--refresh-at", request.settings.refreshAt,
                "Refresh once this much TTL is left (a sixth)");
    addDuration(verb, "--wait", request.waitLimit, "How long to wait for another caller's value (30s)");
    addDuration(verb, "--back-off", request.backOff,
                "How long to wait after a failure before calling the origin again (1s)");
    addDuration(verb, "--cost", request.cost,
                "For xfetch: how long the command takes. Without it, xfetch acts as early");
    verb.add_option("--beta", request.beta, "For xfetch: above 1 refreshes sooner (1)");
    verb.add_flag_callback(
        "--fail-open", [&request] { request.outage = Outage::GenerateLocally; },
        "With the server down, run the command anyway");
    addSettings(verb, request.settings);
    self->consent.addTo(verb);
    verb.footer(
        "Follow the options with: -- COMMAND...\nIt runs on a miss, without a shell, and prints the value. {key} in it is the key.\nThe TTL is 600s by default.");
    return [self, run = onSession(self)] {
        self->request.command = self->context.command;
        return self->request.command.empty()
                   ? report({ops::Outcome::Kind::Invalid,
                             QObject::tr("fetch needs a command: fetch KEY -- COMMAND...")})
                   : run();
    };
}

} // namespace herdlock::cli
