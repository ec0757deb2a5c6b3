#include "actions/invalidate/invalidate.h"

#include "herdlock/guard/guard.h"

namespace herdlock::ops {
namespace {

QString riskOfCollection(const std::string& key, const Head& head) {
    const QString size =
        head.length == 1 ? QObject::tr("1 member") : QObject::tr("%L1 members").arg(head.length);
    const QString what =
        head.facts.type == KeyType::Other
            ? QObject::tr("a type of a Redis module")
            : QObject::tr("a Redis %1 with %2").arg(displayText(nameOf(head.facts.type)), size);
    return QObject::tr("%1 is %2. It may be a queue, or other data that nothing can rebuild.")
        .arg(displayText(key), what);
}

Planned<std::optional<QString>> riskOf(Session& session, const std::string& key) {
    return session.inspector()
        .head(key, 1)
        .map_error(Outcome::of)
        .map([&](const std::optional<Head>& cached) -> std::optional<QString> {
            if (!cached || cached->facts.type != KeyType::String) {
                return cached ? std::optional(riskOfCollection(key, *cached)) : std::nullopt;
            }
            // One of Herdlock's own is removed with the value.
            const auto lock = session.locks().lookGuarding(key).value_or(std::nullopt);
            if (!lock || lock->identity().token || !lock->isRepairable()) {
                return std::nullopt;
            }
            const bool isStale = lock->verdict() == Verdict::Stale;
            if (!isStale && (lock->head.facts.ttl || lock->head.facts.hidesTtl)) {
                return std::nullopt;
            }
            return (isStale
                        ? QObject::tr(
                              "Its lock %1 is stale, so no caller could rebuild the value. Release that first.")
                        : QObject::tr(
                              "Its lock %1 has no expiry. Unless that is released, no caller can rebuild the value."))
                .arg(lock->title);
        });
}

} // namespace

QString InvalidatePlan::consequence() {
    return QObject::tr(
        "The value is deleted. If a Herdlock client is rebuilding it now, that result is not stored. Callers will wait until one of them has rebuilt it.");
}

Planned<InvalidatePlan> planInvalidate(Session& session, const std::string& key) {
    return checkWritable(session.profile())
        .and_then([&] { return checkNotALock(session.lockNames(), key); })
        .and_then([&] { return session.client()->store->checkKey(key).map_error(Outcome::of); })
        .and_then([&] { return checkNotAnotherLock(session, key); })
        .and_then([&] { return riskOf(session, key); })
        .map([&](const std::optional<QString>& risk) { return InvalidatePlan{key, risk}; });
}

Planned<void> checkForced(const InvalidatePlan& plan) {
    if (plan.risk && !plan.force) {
        return refusal(Outcome::Kind::NeedsForce,
                       *plan.risk + " " +
                           QObject::tr("Nothing was changed. To delete it anyway, use force (--force)."));
    }
    return {};
}

Outcome applyInvalidate(Session& session, const InvalidatePlan& plan, const Approval& approval) {
    return auditedWrite(session, {"invalidate", plan.key, plan.risk.value_or("")}, approval, [&](qint64) {
        // Again, because the operator may have taken long to answer.
        const auto safe = planInvalidate(session, plan.key).and_then([&](InvalidatePlan now) {
            now.force = plan.force;
            return checkForced(now);
        });
        if (!safe) {
            return safe.error();
        }
        const auto done = Guard(session.client(), {.lockName = session.lockNames().of(plan.key).pattern()})
                              .invalidate(plan.key);
        if (!done) {
            return Outcome::of(done.error());
        }
        QString message =
            (done->hadValue ? QObject::tr("Deleted the value of %1.") : QObject::tr("%1 had no value."))
                .arg(displayText(plan.key));
        if (done->lock == Invalidated::Lock::Removed) {
            message += " " + QObject::tr("The result of the rebuild in progress will not be stored.");
        } else if (done->lock == Invalidated::Lock::Foreign ||
                   session.locks().lookGuarding(plan.key).value_or(std::nullopt)) {
            message +=
                " " +
                QObject::tr(
                    "Warning: its lock is not Herdlock's and was left, so the holder may still store an outdated value.");
        }
        return Outcome{Outcome::Kind::Invalidated, message};
    });
}

} // namespace herdlock::ops
