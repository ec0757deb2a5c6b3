#include "actions/release/restore.h"

#include "app/cli/consent.h"

namespace herdlock::cli {
namespace {

struct RestoreVerb {
    ExitCode run(ops::Session& connected) const {
        const qint64 id = auditId.value_or(0);
        // If the entry cannot be read, the plan says why.
        const auto entry = auditLogOf(connected).find(id).value_or(std::nullopt);
        const auto database = entry ? entry->databaseUnder(connected.profile().url) : std::nullopt;
        ops::Session& session = connected.inDatabase(database.value_or(connected.database()));
        const auto plan = planRestore(session, id);
        const auto approval = plan.and_then([&](const ops::RestorePlan& planned) {
            return consent.obtain(session.profile(),
                                  QStringList{planned.summary(session.clock()->wallNow()),
                                              ops::RestorePlan::consequence(), QObject::tr("Restore it?")}
                                      .join('\n'));
        });
        const ops::Outcome outcome = approval ? applyRestore(session, *plan, *approval) : approval.error();
        if (context.json) {
            printJson({{"audit_id", id},
                       {"lock", plan ? ops::displayText(plan->key.name) : QJsonValue()},
                       {"outcome", outcome.name()},
                       {"message", outcome.message}});
        }
        return report(outcome);
    }

    const Context& context;
    std::optional<std::uint32_t> auditId{};
    Consent consent{};
};

} // namespace

Run defineRestore(CLI::App& verb, Context& context) {
    auto self = std::make_shared<RestoreVerb>(context);
    addNumber(verb, "AUDIT_ID", self->auditId, "The release's id, as `release` and `audit` print it")
        ->required()
        ->type_name("");
    self->consent.addTo(verb);
    return onSession(self);
}

} // namespace herdlock::cli
