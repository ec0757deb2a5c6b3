#include "diagnosis/locks/reason_text.h"

#include <QCoreApplication>

namespace herdlock::ops {
namespace {

struct Wording {
    const char* name;
    QString text;
};

class Reasons {
    Q_DECLARE_TR_FUNCTIONS(Reasons)

public:
    explicit Reasons(const Evidence& evidence) : m_seen(evidence), m_lock(evidence.identity) {}

    [[nodiscard]] Wording of(Reason reason) const {
        const Millis lease = m_lock.token.value_or(LockToken()).lease;
        switch (reason) {
        case Reason::GenerationFailed:
            return {
                "generation-failed",
                tr("Its rebuild failed. The lock stays for a moment, so that the origin is not called again at once.")};
        case Reason::RenewalsMissed:
            return {"renewals-missed", missedRenewals(lease)};
        case Reason::RenewalLate:
            return {"renewal-late",
                    tr("A renewal is late. It becomes stale when under %1 of its lease is left.")
                        .arg(displayText(lease / 3))};
        case Reason::RenewedOnTime:
            return {
                "renewed-on-time",
                tr("Its holder renews it every %1, and no renewal is overdue.").arg(displayText(lease / 3))};
        case Reason::RenewalNotSeenYet:
            return {
                "renewal-not-seen-yet",
                tr("This server reports no TTLs, so only watching shows whether it is renewed. A live holder renews it every %1, and it has not changed for %2.")
                    .arg(displayText(lease / 3), unchanged())};
        case Reason::OnlyPossible:
            return {
                "only-possible",
                tr("Only its name or the shape of its value suggests a lock, so it may be the application's data. It is never called stale until its family is declared.")};
        case Reason::NoExpiry:
            return {"no-expiry", tr("It has no expiry, so it will not clear by itself.")};
        case Reason::ExpiryUnknown:
            return {"expiry-unknown",
                    tr("This server reports no TTLs, so whether it will clear by itself is unknown.")};
        case Reason::ClearsByItself:
            return {"clears-by-itself",
                    tr("Unless it is renewed, it clears by itself in %1.").arg(displayTtl(m_seen.ttl))};
        case Reason::IgnoredByLibrary:
            return {"ignored-by-library",
                    tr("%1 ignores it %2 after it was taken, so it needs no release.")
                        .arg(m_lock.convention->title, displayTtl(m_lock.convention->ignoredAfter))};
        case Reason::ValueStored:
            return {
                "value-stored",
                tr("A new value was stored under this same lock. Its holder never deletes such a lock, so the work is done.")};
        case Reason::ValueFresh:
            return {
                "value-fresh",
                tr("The value is fresh: it has %1 left, and is refreshed at %2. Its holder never deletes such a lock, so the work is done.")
                    .arg(displayTtl(m_seen.value.ttl), displayTtl(m_seen.refreshWindow))};
        case Reason::Renewed:
            return {"renewed", m_lock.valueTells == LockIdentity::Value::Holder
                                   ? tr("It was seen to be renewed, or taken again by the same holder.")
                                   : tr("It was seen to be renewed.")};
        case Reason::RenewalsStopped:
            return {
                "renewals-stopped",
                tr("Before that, it was renewed at least every %1.").arg(displayTtl(m_seen.renewalInterval))};
        case Reason::ChangedHands:
            return {"changed-hands", tr("Another holder has taken it since it was first seen.")};
        case Reason::UnchangedTooLong:
            return {"unchanged-too-long",
                    tr("It has not changed for %1, and %2.")
                        .arg(pastLimit(m_seen.unchanged.value_or(0ms)), limitText(m_lock))};
        case Reason::TakenTooLongAgo:
            return {"taken-too-long-ago", tr("By its holder's clock it was taken %1 ago, and %2.")
                                              .arg(pastLimit(m_seen.age()), limitText(m_lock))};
        case Reason::WithinLimit:
            return {"within-limit",
                    tr("It has been seen unchanged for %1, and %2.").arg(unchanged(), limitText(m_lock))};
        case Reason::PresentAtEveryCheck:
            return {
                "present-at-every-check",
                tr("It was present at every check since %1, but another holder may have taken it between two checks.")
                    .arg(displayTime(m_seen.now - m_seen.present, m_seen.now))};
        case Reason::CannotBeWatched:
            return {
                "cannot-be-watched",
                tr("Herdlock needs WATCH to distinguish this lock from a later one with the same value. It is not being watched, because either this user may not send WATCH, or there are too many such locks.")};
        case Reason::NoTimeDeclared:
            return {
                "no-time-declared",
                tr("The server cannot show whether its holder is alive. It becomes stale only if you declare how long a live holder may keep it.")};
        case Reason::OutlivedUsualTime:
            return {"outlived-usual-time", overdue(tr("the usual time of such a lock"))};
        case Reason::LooksAbandoned:
            return {"looks-abandoned",
                    tr("It is named like the lock of %1, which is not cached.").arg(m_lock.subject)};
        case Reason::BrokenFile:
            return {"broken-file",
                    tr("A broken file may be the one for this lock, so releasing it needs force. %1")
                        .arg(m_lock.brokenFile.value_or(""))};
        case Reason::SlowRebuild:
            return {"slow-rebuild", overdue(tr("the usual time of a rebuild"))};
        case Reason::Waiters:
            return {"waiters", m_seen.waiters == 1U
                                   ? tr("One caller is waiting for it.")
                                   : tr("%L1 callers are waiting for it.").arg(m_seen.waiters.value_or(0))};
        case Reason::ValueMissing:
            break;
        }
        return {"value-missing", tr("The value it guards, %1, is missing.").arg(m_lock.subject)};
    }

private:
    [[nodiscard]] QString overdue(const QString& usualTime) const {
        const bool isDeclared = m_lock.declared && m_lock.declared->longest == m_lock.usual;
        return tr("Its age is over %1, %2.")
            .arg(displayText(m_lock.usual), isDeclared ? tr("the declared time") : usualTime);
    }

    [[nodiscard]] QString unchanged() const { return displaySeconds(m_seen.unchanged.value_or(0ms)); }

    /// Rounded down, it could read as if it were within the limit.
    [[nodiscard]] QString pastLimit(Millis time) const {
        const QString limit = displayText(limitOf(m_lock).value_or(0ms));
        return time < 1s || displaySeconds(time) == limit ? tr("over %1").arg(limit) : displaySeconds(time);
    }

    [[nodiscard]] QString missedRenewals(Millis lease) const {
        const QString seen = m_seen.ttl ? tr("Its holder has stopped renewing it: %1 is left of a lease of %2.")
                                              .arg(displayTtl(m_seen.ttl), displayText(lease))
                                        : tr("It has not changed for %1.").arg(unchanged());
        return seen + " " +
               tr("A live holder renews every %1, so this one has died or hangs.").arg(displayText(lease / 3));
    }

    const Evidence& m_seen;
    const LockIdentity& m_lock;
};

} // namespace

QString nameOf(Reason reason) {
    return Reasons(Evidence()).of(reason).name;
}

QString textOf(Reason reason, const Evidence& evidence) {
    return Reasons(evidence).of(reason).text;
}

QString limitText(const LockIdentity& lock) {
    if (!lock.declared) {
        return QObject::tr("a rebuild lock without a declared time may be held for %1")
            .arg(displayText(longestRebuild));
    }
    const auto& [longest, source, name] = *lock.declared;
    if (source == DeclaredTime::Source::Option) {
        return QObject::tr("--expect allows %1").arg(displayText(longest));
    }
    return (source == DeclaredTime::Source::Recipe ? QObject::tr("the recipe '%1' allows %2")
                                                   : QObject::tr("the declaration '%1' allows %2"))
        .arg(name, displayText(longest));
}

} // namespace herdlock::ops
