#include "actions/audit/audited_write.h"

#include "monitor/connection/read_only_store.h"

namespace herdlock::ops {

Planned<void> checkWritable(const Profile& profile) {
    return profile.readOnly ? tl::unexpected(Outcome::of(ReadOnlyStore::refusal().value())) : Planned<void>();
}

Planned<void> checkWritable(const Session& session, Change change) {
    return checkWritable(session.profile()).and_then([&] {
        Inspector& inspector = session.inspector();
        return (change == Change::Write ? inspector.checkWritesLand() : inspector.checkRemovalsLand())
            .map_error([](const Error& sign) {
                return Outcome{Outcome::Kind::ReadOnly,
                               QObject::tr("Nothing was changed. %1").arg(displayText(sign))};
            });
    });
}

Planned<void> checkNotALock(const LockNames& names, std::string_view key) {
    if (const auto guarded = names.keyOf(key); guarded && names.declaredData(key) == nullptr) {
        return refusal(Outcome::Kind::Invalid,
                       QObject::tr("%1 is the lock of %2, not a value. To remove a lock, release it.")
                           .arg(displayText(key), displayText(*guarded)));
    }
    if (names.conventions().masks.globBehind(key)) {
        return refusal(Outcome::Kind::Invalid,
                       QObject::tr("%1 is a masked name, not a key.").arg(displayText(key)));
    }
    return {};
}

Planned<void> checkRebuildable(const LockNames& names, std::string_view key) {
    const Conventions& conventions = names.conventions();
    const auto forbids = [&](const auto& each) { return !each->regenerates && each->lockOf(key); };
    if (conventions.masks.hides(key) || std::ranges::any_of(conventions.all, forbids)) {
        return refusal(Outcome::Kind::Invalid,
                       QObject::tr("%1 holds a session or similar data, which only the application can write.")
                           .arg(conventions.masks.displayText(key)));
    }
    const std::string lock = names.of(key).lockOf(key);
    if (const Convention* data = names.declaredData(lock)) {
        return refusal(
            Outcome::Kind::Invalid,
            QObject::tr(
                "The lock of %1 would be %2, which '%3' declares to be data. Give its recipe another lock_key.")
                .arg(displayText(key), displayText(lock), data->name));
    }
    return checkNotALock(names, key);
}

Planned<void> checkNotAnotherLock(Session& session, const std::string& key) {
    if (!session.lockNames().mayBeLock(key)) {
        return {};
    }
    return session.locks()
        .lookOnce(key)
        .map_error(Outcome::of)
        .and_then([](const std::optional<LockReport>& lock) -> Planned<void> {
            if (lock && !lock->isOnlyPossible()) {
                return refusal(Outcome::Kind::Invalid,
                               QObject::tr("%1 is a lock (%2), not a value. To remove a lock, release it.")
                                   .arg(lock->title, lock->identity().listedUnder().title));
            }
            return {};
        });
}

Planned<void> checkApproval(const Profile& profile, const Approval& approval) {
    if (const auto name = profile.nameToConfirm(); name && approval.typedName != *name) {
        return refusal(
            Outcome::Kind::Unconfirmed,
            QObject::tr("'%1' is a production cache: a change needs its name typed. Nothing was changed.")
                .arg(*name));
    }
    return checkWritable(profile);
}

Outcome auditedWrite(const Session& session, const Intent& intent, const Approval& approval,
                     const std::function<Outcome(qint64 auditId)>& act) {
    const Profile& profile = session.profile();
    if (const auto approved =
            checkApproval(profile, approval).and_then([&] { return checkWritable(session, intent.change); });
        !approved) {
        return approved.error();
    }
    const Masks masks = session.masks();
    const auto id = auditLogOf(session).begin({.when = dateTimeOf(session.clock()->wallNow()),
                                               .profile = profile.name,
                                               .server = profile.address(),
                                               .action = intent.action,
                                               .target = masks.displayText(intent.target),
                                               .detail = masks.in(intent.detail),
                                               .reason = masks.in(approval.reason)});
    if (!id) {
        return {Outcome::Kind::Failed,
                QObject::tr("Nothing was done, because the audit log cannot be written. %1.")
                    .arg(displayText(id.error()))};
    }
    Outcome outcome = act(*id);
    outcome.message = masks.in(outcome.message);
    if (const auto logged =
            auditLogOf(session).finish(*id, outcome.name(), outcome.message.section('\n', 0, 0));
        !logged) {
        outcome.message += "\n" + QObject::tr("The audit log has the intent, but not this outcome. %1.")
                                      .arg(displayText(logged.error()));
    }
    return outcome;
}

} // namespace herdlock::ops
