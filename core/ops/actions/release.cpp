#include "ops/actions/release.h"

namespace herdlock::ops {

QString ReleasePlan::summary() const {
    QStringList sentences{
        QObject::tr("%1 is %2. Holder: %3. Held for: %4.")
            .arg(shown(lock.name), nameOf(lock.verdict()), lock.holderText(), lock.ageText())};
    if (const auto& instance = lock.identity().instance) {
        sentences += QObject::tr("Instance: %1.").arg(*instance);
    }
    if (force) {
        sentences += QObject::tr("Forced.");
    }
    return sentences.join(' ');
}

QString ReleasePlan::consequence() const {
    QStringList sentences{
        QObject::tr("Only this instance is removed: if the lock changes hands first, it stays.")};
    if (needsForce(lock.verdict())) {
        sentences += lock.identity().token
                         ? QObject::tr("Its holder may be alive. Its result will then be thrown away.")
                         : QObject::tr("Its holder may be alive. A second generation can then run beside it.");
    }
    if (lock.judgement.blocking && lock.identity().convention == Convention::Classic) {
        sentences +=
            QObject::tr("Callers that already wait will go on waiting: only a stored value frees them.");
    }
    return sentences.join(' ');
}

Planned<ReleasePlan> planRelease(const Profile& profile, const ReleaseRequest& request) {
    const LockReport& lock = request.lock;
    if (const auto writable = checkWritable(profile); !writable) {
        return failure(writable);
    }
    if (request.instance && request.instance != lock.identity().instance) {
        return tl::unexpected(lockChanged(lock.name));
    }
    if (!lock.identity().instance && !lock.pin) {
        return refusal(
            Outcome::Kind::Failed,
            QObject::tr(
                "%1 cannot be told from a later lock of that name, because the server would not watch it.")
                .arg(shown(lock.name)));
    }
    if (needsForce(lock.verdict()) && !request.force) {
        return refusal(Outcome::Kind::NeedsForce,
                       QObject::tr("%1 is %2, so releasing it needs force. %3")
                           .arg(shown(lock.name), nameOf(lock.verdict()), lock.judgement.reasons.join(' ')));
    }
    return ReleasePlan{lock, request.force};
}

Outcome applyRelease(Session& session, const ReleasePlan& plan, const Approval& approval) {
    return auditedWrite(session, {"release", plan.lock.name, plan.summary()}, approval, [&] {
        const auto left = swapLock(session, plan, std::nullopt);
        if (left && !*left && plan.lock.identity().token) {
            session.client()->store->announce(plan.lock.name);
        }
        return left ? left->value_or(Outcome{Outcome::Kind::Released,
                                             QObject::tr("Released %1.").arg(shown(plan.lock.name))})
                    : Outcome::of(left.error());
    });
}

// The lock is pinned first and judged second, so that what is removed is exactly what was judged.
Result<std::optional<Outcome>> swapLock(Session& session, const ReleasePlan& plan,
                                        const std::optional<Write>& successor) {
    // A renewal breaks a pin without changing the instance, so a forced release may need another try.
    constexpr int attempts = 3;
    const LockReport& shownLock = plan.lock;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const auto pin = shownLock.pin ? shownLock.pin : session.inspector().pin(shownLock.name);
        const auto look = pin.and_then([&](const auto&) { return session.locks().look(shownLock.name); });
        if (!look) {
            return failure(look);
        }
        const auto& now = *look;
        if (!now) {
            return lockIsGone(shownLock.name);
        }
        if (!now->isSameInstance(shownLock)) {
            break;
        }
        if (needsForce(now->verdict()) && !plan.force) {
            return Outcome{Outcome::Kind::Revived,
                           QObject::tr("%1 has come back to life, so it was left alone. %2")
                               .arg(shown(shownLock.name), now->judgement.reasons.join(' '))};
        }
        if (const auto swapped = (*pin)->swap(successor); !swapped || *swapped) {
            return swapped.map([](bool) { return std::optional<Outcome>(); });
        }
    }
    return lockChanged(shownLock.name);
}

Outcome lockIsGone(std::string_view lock) {
    return {Outcome::Kind::Gone,
            QObject::tr("There is no lock %1 now, so nothing was removed.").arg(shown(lock))};
}

Outcome lockChanged(std::string_view lock) {
    return {Outcome::Kind::Changed,
            QObject::tr("%1 is no longer the lock that was seen, so it was left alone. Look at it again.")
                .arg(shown(lock))};
}

} // namespace herdlock::ops
