#include "actions/release/release.h"

namespace herdlock::ops {
namespace {

/// Where WATCH is not to be had. Only one taking of a lock has its token, so those bytes are grip enough.
class TokenPin final : public Pin {
public:
    TokenPin(Store& store, const LockReport& lock) : m_store(store), m_lock(lock) {}

    Result<bool> intact() override {
        return m_store.peek(m_lock.name).map([this](const auto& value) { return value == m_lock.head.value; });
    }

    Result<bool> swap(const std::optional<Write>& write) override {
        return write ? m_store.replaceIf(m_lock.name, {m_lock.head.value.bytes}, *write)
                     : m_store.removeIf(m_lock.name, {m_lock.head.value.bytes});
    }

private:
    Store& m_store;
    const LockReport& m_lock;
};

Result<std::shared_ptr<Pin>> gripOn(Session& session, const LockReport& lock) {
    auto pin = session.inspector().pin(lock.name);
    if (!pin && pin.error().code == ErrorCode::Forbidden && lock.identity().hasToken &&
        lock.head.facts.type == KeyType::String) {
        return std::make_shared<TokenPin>(*session.client()->store, lock);
    }
    return pin;
}

tl::unexpected<Outcome> lockChanged(const QString& lock) {
    return refusal(
        Outcome::Kind::Changed,
        QObject::tr("%1 is no longer the lock that was seen, so it was left alone. Look at it again.")
            .arg(lock));
}

Planned<void> checkHasSafeRelease(const LockReport& lock) {
    if (lock.hasSafeRelease()) {
        return {};
    }
    return refusal(Outcome::Kind::NoSafeRelease,
                   QObject::tr("Herdlock cannot release %1 safely. %2")
                       .arg(lock.title, lock.identity().convention->insteadOfRelease));
}

/// The planned lock as it is now, if it may still be released.
Planned<LockReport> judgeAgain(Session& session, const ReleasePlan& plan) {
    const LockReport& shown = plan.lock;
    return lockIn(session.locks().look(std::vector{shown.name}).front(), session.lockNames(), shown.name)
        .and_then([&](const LockReport& now) -> Planned<LockReport> {
            if (const auto same =
                    checkSameInstance(shown, now).and_then([&] { return checkHasSafeRelease(now); });
                !same) {
                return failure(same);
            }
            if (needsForce(now.verdict()) && !plan.force) {
                return refusal(Outcome::Kind::Revived,
                               QObject::tr("%1 is %2 now, so it was left alone. %3")
                                   .arg(now.title, nameOf(now.verdict()), now.reasons().join(' ')));
            }
            return now;
        });
}

/// Before the removal, so that a crash cannot lose what was removed.
Result<void> keepForUndo(const Session& session, const ReleasePlan& plan, const LockReport& lock) {
    if (!plan.auditId || whyNotKept(lock)) {
        return {};
    }
    const Ttl ttl = lock.evidence.ttl;
    return releasedKeysOf(session)
        .keep({.auditId = *plan.auditId,
               .released = session.clock()->wallNow(),
               .name = lock.name,
               .type = lock.head.facts.type,
               .value = lock.head.facts.type == KeyType::String ? lock.head.value : Value(),
               .members = lock.head.whole ? lock.head.members : std::vector<std::string>(),
               .expiry = ttl ? std::optional(lock.evidence.now + *ttl) : std::nullopt})
        .map_error([](const Error& error) {
            return failure(error.code,
                           QObject::tr("Nothing was removed, because no copy can be kept for an undo. %1.")
                               .arg(displayText(error)))
                .value();
        });
}

} // namespace

QString ReleasePlan::summary(Instant now) const {
    // What the value of a possible lock says may be users' data, and this goes into the audit log.
    QStringList sentences{
        lock.isOnlyPossible()
            ? QObject::tr("%1 is a possible lock, and %2.").arg(lock.title, nameOf(lock.verdict()))
            : QObject::tr("%1 is %2. Holder: %3. Held for: %4.")
                  .arg(lock.title, nameOf(lock.verdict()), lock.holderText(), lock.ageText())};
    if (lock.database != 0) {
        sentences += QObject::tr("Database: %1.").arg(lock.database);
    }
    if (const auto since = std::chrono::floor<std::chrono::seconds>(now - lock.seen); since > 0s) {
        sentences += QObject::tr("Seen: %1 earlier.").arg(displayText(since));
    }
    if (const auto& instance = lock.identity().instance; instance && !lock.isOnlyPossible()) {
        sentences += QObject::tr("Instance: %1.").arg(*instance);
    }
    if (force) {
        sentences += QObject::tr("Forced.");
    }
    return sentences.join(' ');
}

QString ReleasePlan::consequence() const {
    return (QStringList(QObject::tr(
                "Herdlock removes only the lock that you see. If another caller takes the lock first, it stays.")) +
            sideEffects())
        .join(' ');
}

QStringList ReleasePlan::sideEffects() const {
    QStringList sentences;
    if (lock.isOnlyPossible()) {
        sentences += QObject::tr("If it is the application's data, the application loses it.");
    } else if (lock.identity().kind == LockKind::Job) {
        sentences += QObject::tr("If its holder is alive, a second worker can then run at the same time.");
    } else if (needsForce(lock.verdict())) {
        sentences +=
            lock.identity().token
                ? QObject::tr("Its holder may be alive. Its result will then be thrown away.")
                : QObject::tr("Its holder may be alive. A second rebuild can then run at the same time.");
    }
    if (lock.judgement.blocking && lock.identity().convention->neverDeleted) {
        sentences += QObject::tr(
            "Some clients wait for the value and not for the lock. They will go on waiting until a value is stored.");
    }
    const Convention& convention = *lock.identity().convention;
    if (convention.wakeUp) {
        sentences += QObject::tr("The waiters of %1 are woken.").arg(convention.title);
    }
    if (!convention.caution.isEmpty()) {
        sentences += convention.caution;
    }
    sentences +=
        whyNotKept(lock).value_or(QObject::tr("The release can be undone while the key stays absent."));
    return sentences;
}

Planned<ReleasePlan> planRelease(const Profile& profile, const ReleaseRequest& request) {
    const LockReport& lock = request.lock;
    if (const auto writable = checkWritable(profile); !writable) {
        return failure(writable);
    }
    if (request.instance && request.instance != lock.identity().instance) {
        return lockChanged(lock.title);
    }
    if (const auto safe = checkHasSafeRelease(lock); !safe) {
        return failure(safe);
    }
    if (!lock.identity().instance && !lock.evidence.unchanged) {
        return refusal(
            Outcome::Kind::Failed,
            QObject::tr(
                "Herdlock cannot distinguish %1 from a later lock of the same name, because the server refused to watch it. That needs WATCH, MULTI and EXEC.")
                .arg(lock.title));
    }
    if (needsForce(lock.verdict()) && !request.force) {
        return refusal(Outcome::Kind::NeedsForce,
                       QObject::tr("%1 is %2, so releasing it needs force. %3")
                           .arg(lock.title, nameOf(lock.verdict()), lock.reasons().join(' ')));
    }
    return ReleasePlan{lock, request.force};
}

Outcome applyRelease(Session& session, const ReleasePlan& plan, const Approval& approval) {
    const LockReport& lock = plan.lock;
    return auditedWrite(session, {"release", lock.name, plan.summary(session.clock()->now()), Change::Removal},
                        approval, [&](qint64 auditId) {
                            const auto left = swapLock(session, {lock, plan.force, auditId}, std::nullopt);
                            if (const auto why = left ? *left : Outcome::of(left.error())) {
                                return *why;
                            }
                            if (lock.identity().token) {
                                session.client()->store->announce(lock.name);
                            }
                            Outcome released{
                                Outcome::Kind::Released,
                                QObject::tr("Released %1.").arg(lock.title) +
                                    wakeWaiters(session, *conventionOfWaiters(session, lock), lock.name)};
                            if (const auto why = whyNotKept(lock)) {
                                released.message += " " + *why;
                            } else {
                                released.undoable = {auditId};
                            }
                            return released;
                        });
}

Outcome applyReleases(Session& session, const std::vector<ReleasePlan>& plans, const Approval& approval,
                      const std::function<void(const ReleasePlan&, const Outcome&)>& ended,
                      const std::stop_token& cancel) {
    std::size_t released = 0;
    std::optional<Outcome> firstLeft;
    std::vector<qint64> undoable;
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
        std::ranges::copy(outcome.undoable, std::back_inserter(undoable));
        ended(plan, outcome);
    }
    const QString summary = QObject::tr("Released %L1 of %L2 locks.").arg(released).arg(plans.size());
    return {.kind = firstLeft ? firstLeft->kind : Outcome::Kind::Released,
            .message = firstLeft ? summary + " " + firstLeft->message : summary,
            .undoable = undoable};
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
    return woken ? QString()
                 : " " + QObject::tr("Its waiters were not woken. %1").arg(displayText(woken.error()));
}

// The lock is pinned first and judged second, so that what is removed is exactly what was judged.
Result<std::optional<Outcome>> swapLock(Session& session, const ReleasePlan& plan,
                                        const std::optional<Write>& successor) {
    // A renewal breaks a pin without changing the instance, so a forced release may need another try.
    constexpr int attempts = 3;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const auto pin = gripOn(session, plan.lock);
        if (!pin) {
            return failure(pin);
        }
        const auto now = judgeAgain(session, plan);
        if (!now) {
            return now.error().cause ? tl::unexpected(*now.error().cause)
                                     : Result<std::optional<Outcome>>(now.error());
        }
        const auto swapped = keepForUndo(session, plan, *now).and_then([&] {
            session.locks().stopWatching(now->name);
            return (*pin)->swap(successor);
        });
        // Without an answer the key may have been removed all the same.
        if (plan.auditId && (swapped ? !*swapped : swapped.error().code != ErrorCode::Unreachable)) {
            std::ignore = releasedKeysOf(session).forget(*plan.auditId);
        }
        if (!swapped || *swapped) {
            return swapped.map([](bool) { return std::optional<Outcome>(); });
        }
    }
    return lockChanged(plan.lock.title).value();
}

Planned<LockReport> lockIn(const LockReader::Reading& reading, const LockNames& names, std::string_view name) {
    if (!reading.lock) {
        return tl::unexpected(Outcome::of(reading.lock.error()));
    }
    if (const auto& lock = *reading.lock) {
        return *lock;
    }
    const QString title = names.conventions().masks.displayText(name);
    if (!reading.isOtherKey) {
        return refusal(Outcome::Kind::Gone,
                       QObject::tr("There is no lock %1 now, so nothing was removed.").arg(title));
    }
    const Convention* first = names.firstNaming(name);
    return refusal(
        Outcome::Kind::NotALock,
        first != nullptr && first->kind == LockKind::Data
            ? QObject::tr("%1 exists, but '%2' declares such keys to be data, so it was left alone.")
                  .arg(title, first->name)
            : QObject::tr(
                  "%1 exists, but is not a lock by its name, type and value, so it was left alone. If it is one, declare its family.")
                  .arg(title));
}

std::optional<QString> whyNotKept(const LockReport& lock) {
    if (lock.title != displayText(lock.name)) {
        return QObject::tr(
            "This cannot be undone, because the name holds a session id, which Herdlock never stores.");
    }
    if (lock.head.isOutOfStoresReach) {
        return QObject::tr(
            "This cannot be undone, because Herdlock cannot write a key of that name on that node.");
    }
    if (lock.evidence.hidesTtl) {
        return QObject::tr(
            "This cannot be undone, because the server does not report when the key would have expired.");
    }
    return std::nullopt;
}

Planned<void> checkSameInstance(const LockReport& shown, const LockReport& now) {
    if (now.isSameInstance(shown)) {
        return {};
    }
    if (!now.evidence.hasGaps) {
        return lockChanged(now.title);
    }
    return refusal(
        Outcome::Kind::Changed,
        QObject::tr(
            "%1 could not be watched all along, so it may be a later lock with the same value, and was left alone. Look at it again.")
            .arg(now.title));
}

} // namespace herdlock::ops
