#include "actions/release/restore.h"

namespace herdlock::ops {
namespace {

Planned<AuditEntry> releaseNumbered(const Session& session, qint64 auditId) {
    return auditLogOf(session)
        .find(auditId)
        .map_error(Outcome::of)
        .and_then([&](const std::optional<AuditEntry>& entry) -> Planned<AuditEntry> {
            if (!entry) {
                return refusal(Outcome::Kind::Invalid,
                               QObject::tr("The audit log has no entry %1.").arg(auditId));
            }
            if (!entry->isRelease()) {
                return refusal(Outcome::Kind::Invalid,
                               QObject::tr("The action of entry %1 is %2, and only a release can be undone.")
                                   .arg(QString::number(auditId), entry->action));
            }
            if (!entry->wasOn(session.profile().url)) {
                return refusal(Outcome::Kind::Invalid,
                               QObject::tr("Entry %1 is a release on %2. Connect to that cache to undo it.")
                                   .arg(QString::number(auditId), entry->server));
            }
            return *entry;
        });
}

/// The latest entry that restored the key of this release.
std::optional<AuditEntry> restoreAfter(const Session& session, const AuditEntry& release) {
    const auto later =
        auditLogOf(session)
            .latest(std::nullopt, {.text = release.target, .since = release.when, .masks = session.masks()})
            .value_or(std::vector<AuditEntry>());
    const auto found = std::ranges::find_if(later, [&](const AuditEntry& each) {
        const auto outcome = Outcome::named(each.outcome);
        return each.id > release.id && each.target == release.target && each.wasOn(session.profile().url) &&
               outcome && outcome->kind == Outcome::Kind::Restored;
    });
    return found == later.end() ? std::nullopt : std::optional(*found);
}

tl::unexpected<Outcome> notKept(const Session& session, const AuditEntry& entry) {
    const auto outcome = Outcome::named(entry.outcome);
    QString why = QObject::tr("Herdlock has no copy of the key.");
    if (outcome && outcome->refused()) {
        why = QObject::tr("It ended as %1, so nothing was removed.").arg(entry.outcome);
    } else if (session.masks().globBehind(parseKey(entry.target))) {
        why = QObject::tr("A session's lock is not kept, because its name is a secret.");
    } else if (entry.when < dateTimeOf(session.clock()->wallNow() - ReleasedKeys::keptFor)) {
        why = QObject::tr("It is over %1 old.").arg(displayText(ReleasedKeys::keptFor));
    } else if (const auto restore = restoreAfter(session, entry)) {
        why = QObject::tr("The key has been restored already, at %1, as entry %2 of the audit log.")
                  .arg(restore->localTime(), QString::number(restore->id));
    }
    return refusal(Outcome::Kind::NotKept,
                   QObject::tr("The release of %1 cannot be undone. %2").arg(entry.target, why));
}

/// What the key has left of its life.
Planned<Ttl> ttlOf(const ReleasedKey& key, WallTime now) {
    if (key.expiry && *key.expiry <= now) {
        return refusal(Outcome::Kind::Gone, QObject::tr("%1 would have expired at %2, so it was not put back.")
                                                .arg(displayText(key.name), displayTime(*key.expiry, now)));
    }
    return key.expiry ? Ttl(*key.expiry - now) : std::nullopt;
}

} // namespace

QString RestorePlan::consequence() {
    return QObject::tr(
        "A key is put back only if none of that name is there. If it is a lock, it keeps callers out again, whether or not its holder is alive.");
}

QString RestorePlan::summary(WallTime now) const {
    return QObject::tr("%1 was released at %2, as entry %3 of the audit log. It is a %4, and %5.")
        .arg(displayText(key.name), displayTime(key.released, now), QString::number(key.auditId),
             displayText(nameOf(key.type)),
             key.expiry ? QObject::tr("expires in %1").arg(displayTtl(*key.expiry - now))
                        : QObject::tr("has no expiry"));
}

Planned<RestorePlan> planRestore(const Session& session, qint64 auditId) {
    const auto entry =
        checkWritable(session.profile()).and_then([&] { return releaseNumbered(session, auditId); });
    return entry
        .and_then([&](const AuditEntry&) {
            return releasedKeysOf(session).find(auditId, session.clock()->wallNow()).map_error(Outcome::of);
        })
        .and_then([&](const std::optional<ReleasedKey>& key) -> Planned<RestorePlan> {
            // A log that was deleted starts its numbers again.
            if (!key || dateTimeOf(key->released) < entry->when) {
                return notKept(session, *entry);
            }
            return ttlOf(*key, session.clock()->wallNow()).map([&](Ttl) { return RestorePlan{*key}; });
        });
}

Outcome applyRestore(Session& session, const RestorePlan& plan, const Approval& approval) {
    const ReleasedKey& key = plan.key;
    const Clock& clock = *session.clock();
    return auditedWrite(session, {"restore", key.name, plan.summary(clock.wallNow())}, approval, [&](qint64) {
        const auto added = ttlOf(key, clock.wallNow()).and_then([&](Ttl ttl) {
            return (key.type == KeyType::String
                        ? session.client()->store->add(key.name, {key.value, ttl})
                        : session.inspector().addCollection(key.name, key.type, key.members, ttl))
                .map_error([&](Error error) {
                    error.message = QObject::tr("Restoring %1 failed, and can be tried again.")
                                        .arg(displayText(key.name))
                                        .toStdString() +
                                    " " + error.message;
                    return Outcome::of(error);
                });
        });
        if (!added) {
            return added.error();
        }
        if (!*added) {
            return Outcome{
                Outcome::Kind::Changed,
                QObject::tr("There is a key %1 again, so it was left as it is.").arg(displayText(key.name))};
        }
        session.locks().noteRestored(key.name);
        // Or it could be brought back again, after the application has removed it.
        std::ignore = releasedKeysOf(session).forget(key.auditId);
        return Outcome{Outcome::Kind::Restored, QObject::tr("Restored %1.").arg(displayText(key.name))};
    });
}

Outcome applyRestores(Session& session, const std::vector<RestorePlan>& plans, const Approval& approval,
                      const std::stop_token& cancel) {
    std::size_t restored = 0;
    std::optional<Outcome> firstLeft;
    for (const RestorePlan& plan : plans) {
        const Outcome outcome = cancel.stop_requested()
                                    ? Outcome{Outcome::Kind::Cancelled, QObject::tr("The rest were not tried.")}
                                    : applyRestore(session, plan, approval);
        if (plans.size() == 1) {
            return outcome;
        }
        restored += outcome.succeeded() ? 1U : 0U;
        firstLeft = firstLeft || outcome.succeeded() ? firstLeft : outcome;
        if (!outcome.succeeded() && !outcome.refused()) {
            break;
        }
    }
    const QString summary = QObject::tr("Restored %L1 of %L2 keys.").arg(restored).arg(plans.size());
    return firstLeft ? Outcome{firstLeft->kind, summary + " " + firstLeft->message}
                     : Outcome{Outcome::Kind::Restored, summary};
}

} // namespace herdlock::ops
