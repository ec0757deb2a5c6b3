#include "diagnosis/health/lock_finding_text.h"

#include "diagnosis/locks/reason_text.h"

namespace herdlock::ops {
namespace {

QString adviceOnExpiry() {
    return QObject::tr(
        "Have the application set a lock timeout, so that a crash cannot leave a lock for ever.");
}

QString adviceOnDeclaring() {
    return QObject::tr(
        "Declare whether such keys are locks or data. If they are locks, say how long they may be held.");
}

QString releaseAdvice(const LockReport& lock) {
    if (!lock.hasSafeRelease()) {
        return lock.identity().convention->insteadOfRelease;
    }
    return lock.hasRepair() ? QObject::tr("Release it and regenerate the value.")
                            : QObject::tr("Release it, so that the next caller can take it.");
}

/// What it would take for the lock to turn stale.
QString adviceOnWaiting(const LockReport& lock) {
    const auto limit = limitOf(lock.identity());
    if (lock.identity().brokenFile) {
        return QObject::tr("Fix the broken file that may be meant for it.");
    }
    if (lock.judgement.has(Reason::Renewed) || lock.judgement.has(Reason::RenewedOnTime)) {
        return QObject::tr("It is being renewed, so look at the origin.");
    }
    if (!limit || (lock.identity().token && !lock.evidence.isEternal())) {
        return lock.identity().token
                   ? QObject::tr("Check its holder, and the origin.")
                   : QObject::tr(
                         "Check whether its holder is alive. Declare how long such locks may be held, and it will become stale.");
    }
    return (lock.evidence.hasGaps
                ? QObject::tr(
                      "Check its holder. It becomes stale once it has been watched for %1 without a break, in the window or with --observe.")
                : QObject::tr("Check its holder. It becomes stale once it has not changed for %1."))
        .arg(displayText(*limit));
}

/// The first reason is the one that decided.
QString evidenceOfStale(const LockReport& lock) {
    const bool hasWaiters = lock.judgement.has(Reason::Waiters);
    return lock.reasons().value(0) + (hasWaiters ? " " + textOf(Reason::Waiters, lock.evidence) : QString());
}

QString ageOf(const LockReport& lock) {
    const Evidence& seen = lock.evidence;
    if (lock.ageIsExact()) {
        return QObject::tr("By its holder's clock it was taken %1 ago.").arg(displaySeconds(seen.age()));
    }
    return seen.hasGaps ? textOf(Reason::PresentAtEveryCheck, seen)
                        : QObject::tr("It was first seen %1 ago.").arg(displaySeconds(seen.present));
}

FindingText ofStuck(const LockReport& lock) {
    const bool needsValue = lock.isRepairable() && lock.identity().convention->neverDeleted;
    return {QObject::tr("%1 is stale, and the value of %2 is missing. %3")
                .arg(lock.title, lock.identity().subject, evidenceOfStale(lock)),
            needsValue
                ? QObject::tr(
                      "Release it and regenerate the value, because some callers wait until a value is stored.")
                : releaseAdvice(lock)};
}

FindingText ofStale(const LockReport& lock) {
    const auto& value = lock.evidence.value;
    return {(lock.isRepairable() && value.ttl
                 ? QObject::tr("%1 is stale, so nobody can refresh its value, which expires in %2.")
                       .arg(lock.title, displayTtl(value.ttl))
                 : QObject::tr("%1 is stale.").arg(lock.title)) +
                " " + evidenceOfStale(lock),
            releaseAdvice(lock)};
}

FindingText ofSlow(const LockReport& lock) {
    return {(lock.evidence.isEternal()
                 ? QObject::tr("%1 has no expiry, and the value of %2 is missing. %3")
                 : QObject::tr("%1 is slow to finish, and the value of %2 is missing. %3"))
                .arg(lock.title, lock.identity().subject, ageOf(lock)),
            adviceOnWaiting(lock)};
}

FindingText ofOverdue(const LockReport& lock) {
    return {QObject::tr("%1 has no expiry, and is older than the usual %2. %3")
                .arg(lock.title, displayText(lock.identity().usual), ageOf(lock)),
            adviceOnWaiting(lock)};
}

/// Nothing of its value, which may be users' data.
FindingText ofAbandoned(const LockReport& lock) {
    return {QObject::tr("%1 may be a stuck lock: it has no expiry, and %2 is not cached.")
                .arg(lock.title, lock.identity().subject),
            adviceOnDeclaring()};
}

FindingText ofEternal(const LockReport& lock) {
    return {QObject::tr("%1 has no expiry.").arg(lock.title), adviceOnExpiry()};
}

} // namespace

FindingText textOfLocks(Finding::Code code, const LockReport& first, std::size_t count) {
    const auto oneOrMany = [&](FindingText (*ofOne)(const LockReport&), const QString& ofMany,
                               const QString& advice) {
        return count == 1 ? ofOne(first) : FindingText{ofMany.arg(count).arg(first.title), advice};
    };
    switch (code) {
    case Finding::Code::StaleWithValueMissing:
        return oneOrMany(ofStuck,
                         QObject::tr("%L1 locks are stale and their values are missing, among them %2."),
                         QObject::tr("Release them, then warm their keys."));
    case Finding::Code::StaleWithWaiters:
        return oneOrMany(ofStale, QObject::tr("%L1 locks are stale and have callers waiting, among them %2."),
                         QObject::tr("Release them."));
    case Finding::Code::Stale:
        return oneOrMany(ofStale, QObject::tr("%L1 locks are stale, among them %2."),
                         QObject::tr("Release them."));
    case Finding::Code::SlowWithValueMissing:
        return oneOrMany(ofSlow,
                         QObject::tr("%L1 locks may be stuck and their values are missing, among them %2."),
                         QObject::tr("Check their holders, and the origin."));
    case Finding::Code::OverdueWithoutExpiry:
        return oneOrMany(
            ofOverdue, QObject::tr("%L1 locks have no expiry and are older than usual, among them %2."),
            QObject::tr(
                "Check whether their holders are alive. Declare how long such locks may be held, and they will become stale."));
    case Finding::Code::PossiblyAbandoned:
        return oneOrMany(
            ofAbandoned,
            QObject::tr(
                "At least %L1 possible locks have no expiry and their keys are not cached, among them %2."),
            adviceOnDeclaring());
    default:
        return oneOrMany(ofEternal, QObject::tr("%L1 locks have no expiry, among them %2."), adviceOnExpiry());
    }
}

} // namespace herdlock::ops
