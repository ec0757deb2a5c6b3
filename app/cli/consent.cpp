#include "app/cli/consent.h"

namespace herdlock::cli {

void Consent::addTo(CLI::App& verb) {
    verb.add_flag("--yes,-y", yes, "Do not ask");
    verb.add_option("--reason", reason, "Why, for the audit log");
    verb.add_option("--confirm", confirm, "The profile's name, on a production profile")->type_name("NAME");
}

ops::Planned<ops::Approval> Consent::obtain(const ops::Profile& profile, const std::optional<QString>& question,
                                            const QStringList& origins) const {
    using Kind = ops::Outcome::Kind;
    if (question && !yes) {
        if (!canAsk()) {
            return ops::refusal(Kind::Invalid,
                                QObject::tr("There is no terminal to ask on. Add --yes to go ahead."));
        }
        if (const QString answer = ask(*question + " [y/N] ").toLower(); answer != "y" && answer != "yes") {
            return ops::refusal(Kind::Unconfirmed, QObject::tr("Nothing was changed."));
        }
    }
    ops::Approval approval{.reason = QString::fromStdString(reason),
                           .typedName = QString::fromStdString(confirm.value_or(""))};
    const auto name = profile.nameToConfirm();
    if (name && !origins.isEmpty()) {
        tell(origins.join('\n'));
    }
    if (name && !confirm && canAsk()) {
        approval.typedName = ask(QObject::tr("This is a production cache. Type %1 to go ahead: ").arg(*name));
    }
    return ops::checkApproval(profile, approval)
        .map([&] { return approval; })
        .map_error([&](ops::Outcome outcome) {
            outcome.message += outcome.kind == Kind::Unconfirmed
                                   ? " " + QObject::tr("In a script, add --confirm with the name.")
                                   : QString();
            return outcome;
        });
}

ExitCode conclude(const Context& context, const QString& field, std::string_view target,
                  const ops::Outcome& outcome) {
    if (context.json) {
        QJsonObject object{
            {field, ops::displayText(target)}, {"outcome", outcome.name()}, {"message", outcome.message}};
        if (!outcome.undoable.empty()) {
            object.insert("audit_id", outcome.undoable.front());
        }
        printJson(object);
    }
    ops::Outcome told = outcome;
    for (const qint64 id : outcome.undoable) {
        told.message += " " + QObject::tr("To undo that: herdlockctl restore %1").arg(id);
    }
    return report(told);
}

} // namespace herdlock::cli
