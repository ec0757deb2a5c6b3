#include "ops/actions/invalidate.h"

#include "herdlock/guard/guard.h"

namespace herdlock::ops {

QString InvalidatePlan::consequence() {
    return QObject::tr(
        "The value is dropped, and a Herdlock generation in flight is defeated. Callers will wait until one of them has rebuilt it.");
}

Planned<InvalidatePlan> planInvalidate(const Session& session, const std::string& key) {
    return checkWritable(session.profile())
        .and_then([&] { return checkNotALock(session.lockNames(), key); })
        .and_then([&] { return session.client()->store->checkKey(key).map_error(Outcome::of); })
        .map([&] { return InvalidatePlan{key}; });
}

Outcome applyInvalidate(Session& session, const InvalidatePlan& plan, const Approval& approval) {
    return auditedWrite(session, {"invalidate", plan.key, {}}, approval, [&](qint64) {
        if (const auto plain = checkNotAnotherLock(session, plan.key); !plain) {
            return plain.error();
        }
        const auto done = Guard(session.client(), {.lockName = session.lockNames().of(plan.key).pattern()})
                              .invalidate(plan.key);
        if (!done) {
            return Outcome::of(done.error());
        }
        QString message =
            (done->hadValue ? QObject::tr("Dropped the value of %1.") : QObject::tr("%1 had no value."))
                .arg(shown(plan.key));
        if (done->lock == Invalidated::Lock::Removed) {
            message += " " + QObject::tr("The generation in flight will not be stored.");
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
