#include "ops/actions/release.h"

namespace herdlock::ops {
namespace {

/// Where WATCH is not to be had. Only one taking of a lock has its token, so those bytes are grip enough.
class TokenPin final : public Pin {
public:
    TokenPin(Store& store, const LockReport& lock) : m_store(store), m_lock(lock) {}

    Result<bool> intact() override {
        return m_store.peek(m_lock.name).map([this](const auto& value) {
            return value == Value(m_lock.value);
        });
    }

    Result<bool> swap(const std::optional<Write>& write) override {
        return write ? m_store.replaceIf(m_lock.name, {m_lock.value}, *write)
                     : m_store.removeIf(m_lock.name, {m_lock.value});
    }

private:
    Store& m_store;
    const LockReport& m_lock;
};

Result<std::shared_ptr<Pin>> gripOn(Session& session, const LockReport& lock) {
    auto pin = lock.pin ? lock.pin : session.inspector().pin(lock.name);
    const bool hasToken = lock.identity().token || lock.identity().instanceIsToken;
    if (!pin && pin.error().code == ErrorCode::Forbidden && hasToken &&
        lock.identity().convention->type == KeyType::String) {
        return std::make_shared<TokenPin>(*session.client()->store, lock);
    }
    return pin;
}

} // namespace

QString ReleasePlan::summary(Instant now) const {
    QStringList sentences{QObject::tr("%1 is %2. Holder: %3. Held for: %4.")
                              .arg(lock.title, nameOf(lock.verdict()), lock.holderText(), lock.ageText())};
    if (const auto since = std::chrono::floor<std::chrono::seconds>(now - lock.seen); since > 0s) {
        sentences += QObject::tr("Seen: %1 earlier.").arg(shown(since));
    }
    if (const auto& instance = lock.identity().instance) {
        sentences += QObject::tr("Instance: %1.").arg(*instance);
    }
    if (force) {
        sentences += QObject::tr("Forced.");
    }
    return sentences.join(' ');
}

QString ReleasePlan::consequence() const {
    return (QStringList(
                QObject::tr("Only this instance is removed: if the lock changes hands first, it stays.")) +
            sideEffects())
        .join(' ');
}

QStringList ReleasePlan::sideEffects() const {
    QStringList sentences;
    if (needsForce(lock.verdict())) {
        sentences += lock.identity().token
                         ? QObject::tr("Its holder may be alive. Its result will then be thrown away.")
                         : QObject::tr("Its holder may be alive. A second generation can then run beside it.");
    }
    if (lock.judgement.blocking && lock.identity().convention->neverDeleted) {
        sentences += QObject::tr(
            "Callers that poll for the value will go on waiting, as the classic recipe's do: only a stored value frees them.");
    }
    const Convention& convention = *lock.identity().convention;
    if (convention.wakeUp) {
        sentences += QObject::tr("The waiters of %1 are woken.").arg(convention.title);
    }
    if (!convention.caution.isEmpty()) {
        sentences += convention.caution;
    }
    return sentences;
}

Planned<ReleasePlan> planRelease(const Profile& profile, const ReleaseRequest& request) {
    const LockReport& lock = request.lock;
    if (const auto writable = checkWritable(profile); !writable) {
        return failure(writable);
    }
    if (request.instance && request.instance != lock.identity().instance) {
        return tl::unexpected(lockChanged(lock.title));
    }
    if (!lock.identity().instance && !lock.pin) {
        return refusal(
            Outcome::Kind::Failed,
            QObject::tr(
                "%1 cannot be told from a later lock of that name, because the server would not watch it. That needs WATCH, MULTI and EXEC.")
                .arg(lock.title));
    }
    if (needsForce(lock.verdict()) && !request.force) {
        return refusal(Outcome::Kind::NeedsForce,
                       QObject::tr("%1 is %2, so releasing it needs force. %3")
                           .arg(lock.title, nameOf(lock.verdict()), lock.judgement.reasons.join(' ')));
    }
    return ReleasePlan{lock, request.force};
}

Outcome applyRelease(Session& session, const ReleasePlan& plan, const Approval& approval) {
    return auditedWrite(
        session, {"release", plan.lock.name, plan.summary(session.clock()->now())}, approval, [&] {
            const auto left = swapLock(session, plan, std::nullopt);
            if (const auto why = left ? *left : Outcome::of(left.error())) {
                return *why;
            }
            const LockReport& lock = plan.lock;
            if (lock.identity().token) {
                session.client()->store->announce(lock.name);
            }
            return Outcome{Outcome::Kind::Released,
                           QObject::tr("Released %1.").arg(lock.title) +
                               wakeWaiters(session, *conventionOfWaiters(session, lock), lock.name)};
        });
}

Outcome applyReleases(Session& session, const std::vector<ReleasePlan>& plans, const Approval& approval,
                      const std::function<void(const ReleasePlan&, const Outcome&)>& ended,
                      const std::stop_token& cancel) {
    std::size_t released = 0;
    std::optional<Outcome> firstLeft;
    bool hopeless = false;
    for (const ReleasePlan& plan : plans) {
        // Each further try could cost a whole timeout, unless the lock is on another node.
        const Outcome outcome =
            hopeless || cancel.stop_requested()
                ? Outcome{Outcome::Kind::Cancelled, QObject::tr("%1 was not tried.").arg(plan.lock.title)}
                : applyRelease(session, plan, approval);
        hopeless |= outcome.kind == Outcome::Kind::Unreachable && session.inspector().nodes().size() == 1;
        released += outcome.succeeded() ? 1U : 0U;
        if (!outcome.succeeded() && (!firstLeft || (firstLeft->refused() && !outcome.refused()))) {
            firstLeft = outcome;
        }
        ended(plan, outcome);
    }
    const QString tally = QObject::tr("Released %L1 of %L2 locks.").arg(released).arg(plans.size());
    return firstLeft ? Outcome{firstLeft->kind, tally + " " + firstLeft->message}
                     : Outcome{Outcome::Kind::Released, tally};
}

std::shared_ptr<const Convention> conventionOfWaiters(const Session& session, const LockReport& lock) {
    const LockNames names = session.lockNames();
    const auto& key = lock.identity().guards;
    const auto locking = names.lockingUnder(key ? names.recipes().find(*key) : nullptr);
    const bool isApplications =
        lock.identity().token && key && locking && locking->name.lockOf(*key) == lock.name;
    return isApplications ? locking->convention : lock.identity().convention;
}

QString wakeWaiters(Session& session, const Convention& convention, std::string_view lock,
                    std::optional<std::uint32_t> database) {
    const auto wakeUp = convention.wakeUpOf(lock, session.profile().url.prefix);
    const auto woken = wakeUp ? session.databases().at(database).inspector->wake(*wakeUp) : Result<void>();
    return woken ? QString() : " " + QObject::tr("Its waiters were not woken. %1").arg(shown(woken.error()));
}

// The lock is pinned first and judged second, so that what is removed is exactly what was judged.
Result<std::optional<Outcome>> swapLock(Session& session, const ReleasePlan& plan,
                                        const std::optional<Write>& successor) {
    // A renewal breaks a pin without changing the instance, so a forced release may need another try.
    constexpr int attempts = 3;
    const LockReport& shownLock = plan.lock;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const auto pin = gripOn(session, shownLock);
        const auto look = pin.and_then([&](const auto&) { return session.locks().look(shownLock.name); });
        if (!look) {
            return failure(look);
        }
        const auto& now = *look;
        if (!now) {
            return lockIsGone(shownLock.title);
        }
        if (!now->isSameInstance(shownLock)) {
            break;
        }
        if (needsForce(now->verdict()) && !plan.force) {
            return Outcome{Outcome::Kind::Revived,
                           QObject::tr("%1 has come back to life, so it was left alone. %2")
                               .arg(shownLock.title, now->judgement.reasons.join(' '))};
        }
        if (const auto swapped = (*pin)->swap(successor); !swapped || *swapped) {
            return swapped.map([](bool) { return std::optional<Outcome>(); });
        }
    }
    return lockChanged(shownLock.title);
}

Outcome lockIsGone(const QString& lock) {
    return {Outcome::Kind::Gone, QObject::tr("There is no lock %1 now, so nothing was removed.").arg(lock)};
}

Outcome lockChanged(const QString& lock) {
    return {Outcome::Kind::Changed,
            QObject::tr("%1 is no longer the lock that was seen, so it was left alone. Look at it again.")
                .arg(lock)};
}

} // namespace herdlock::ops
