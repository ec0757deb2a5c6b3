#include "ops/health/lock_findings.h"

#include "ops/locks/reason_text.h"

#include <QCoreApplication>

namespace herdlock::ops {
namespace {

class LockFindings {
    Q_DECLARE_TR_FUNCTIONS(LockFindings)
    using Kind = Finding::Kind;
    using Severity = Finding::Severity;
    using Locks = std::vector<const LockReport*>;

public:
    std::vector<Finding> of(const LockSnapshot& snapshot) {
        Locks stuck;
        Locks stale;
        Locks slow;
        Locks overdue;
        Locks abandoned;
        Locks eternal;
        for (const LockReport& lock : snapshot.locks) {
            const Judgement& judged = lock.judgement;
            if (lock.isOnlyPossible()) {
                if (lock.isProblem()) {
                    abandoned.push_back(&lock);
                }
            } else if (lock.verdict() == Verdict::Stale) {
                (judged.blocking ? stuck : stale).push_back(&lock);
            } else if (judged.blocking &&
                       (judged.has(Reason::SlowRebuild) || judged.has(Reason::LooksAbandoned) ||
                        judged.has(Reason::BrokenFile))) {
                slow.push_back(&lock);
            } else if (lock.evidence.isEternal()) {
                (judged.has(Reason::OutlivedUsualTime) ? overdue : eternal).push_back(&lock);
            }
        }
        add(stuck, Kind::StaleLock, Severity::Critical, ofStuck,
            {tr("%L1 locks are stale and their values are missing, among them %2."),
             tr("Release them, then warm their keys.")});
        add(stale, Kind::StaleLock, Severity::Warning, ofStale,
            {tr("%L1 locks are stale, among them %2."), tr("Release them.")});
        add(slow, Kind::BlockingLock, Severity::Warning, ofSlow,
            {tr("%L1 locks may be stuck and their values are missing, among them %2."),
             tr("Check their holders, and the origin.")});
        add(overdue, Kind::LockWithoutExpiry, Severity::Warning, ofOverdue,
            {tr("%L1 locks have no expiry and are older than usual, among them %2."),
             tr("Check whether their holders are alive. Declare how long such locks may be held, and they will turn stale.")});
        add(abandoned, Kind::LockWithoutExpiry, Severity::Warning, ofAbandoned,
            {tr("At least %L1 possible locks have no expiry and their keys are not cached, among them %2."),
             adviceOnDeclaring()});
        add(eternal, Kind::LockWithoutExpiry, Severity::Notice, ofEternal,
            {tr("%L1 locks have no expiry, among them %2."), adviceOnExpiry()});
        if (!snapshot.shortLeases.empty()) {
            addShortLeases(snapshot.shortLeases);
        }
        return std::move(m_found);
    }

private:
    struct Words {
        QString sentence;
        QString advice;
    };

    static QString adviceOnExpiry() {
        return tr("Have the application set a lock timeout, so that a crash cannot leave a lock for ever.");
    }

    static QString adviceOnDeclaring() {
        return tr(
            "Declare whether such keys are locks or data. If they are locks, say how long they may be held.");
    }

    static QString releaseAdvice(const LockReport& lock) {
        if (!lock.hasSafeRelease()) {
            return lock.identity().convention->insteadOfRelease;
        }
        return lock.hasRepair() ? tr("Release it and regenerate the value.")
                                : tr("Release it, so that the next caller can take it.");
    }

    /// What it would take for the lock to turn stale.
    static QString adviceOnWaiting(const LockReport& lock) {
        const auto limit = limitOf(lock.identity());
        if (lock.identity().brokenFile) {
            return tr("Mend the broken file that may be meant for it.");
        }
        if (lock.judgement.has(Reason::Renewed) || lock.judgement.has(Reason::RenewedOnTime)) {
            return tr("It is being renewed, so look at the origin.");
        }
        if (!limit || (lock.identity().token && !lock.evidence.isEternal())) {
            return lock.identity().token
                       ? tr("Check its holder, and the origin.")
                       : tr("Check whether its holder is alive. Declare how long such locks may be held, and it will turn stale.");
        }
        return (lock.evidence.hasGaps
                    ? tr("Check its holder. It turns stale once it has been watched for %1 without a break, in the window or with --observe.")
                    : tr("Check its holder. It turns stale once it has not changed for %1."))
            .arg(shown(*limit));
    }

    /// The first reason is the one that decided.
    static QString evidenceOfStale(const LockReport& lock) { return lock.reasons().value(0); }

    static QString ageOf(const LockReport& lock) {
        const Evidence& seen = lock.evidence;
        if (lock.ageIsExact()) {
            return tr("By its holder's clock it was taken %1 ago.").arg(shownSeconds(seen.age()));
        }
        return seen.hasGaps ? textOf(Reason::PresentAtEveryCheck, seen)
                            : tr("It was first seen %1 ago.").arg(shownSeconds(seen.present));
    }

    static Words ofStuck(const LockReport& lock) {
        const bool needsValue = lock.isRepairable() && lock.identity().convention->neverDeleted;
        return {tr("%1 is stale, and the value of %2 is missing. %3")
                    .arg(lock.title, lock.identity().subject, evidenceOfStale(lock)),
                needsValue
                    ? tr("Release it and regenerate the value: only that frees callers that poll for it.")
                    : releaseAdvice(lock)};
    }

    static Words ofStale(const LockReport& lock) {
        const auto& value = lock.evidence.value;
        return {(lock.isRepairable() && value.ttl
                     ? tr("%1 is stale, so nobody can refresh its value, which expires in %2.")
                           .arg(lock.title, shownTtl(value.ttl))
                     : tr("%1 is stale.").arg(lock.title)) +
                    " " + evidenceOfStale(lock),
                releaseAdvice(lock)};
    }

    static Words ofSlow(const LockReport& lock) {
        return {(lock.evidence.isEternal() ? tr("%1 has no expiry, and the value of %2 is missing. %3")
                                           : tr("%1 is slow to finish, and the value of %2 is missing. %3"))
                    .arg(lock.title, lock.identity().subject, ageOf(lock)),
                adviceOnWaiting(lock)};
    }

    static Words ofOverdue(const LockReport& lock) {
        return {tr("%1 has no expiry, and is older than the usual %2. %3")
                    .arg(lock.title, shown(lock.identity().usual), ageOf(lock)),
                adviceOnWaiting(lock)};
    }

    /// Nothing of its value, which may be users' data.
    static Words ofAbandoned(const LockReport& lock) {
        return {tr("%1 may be a stuck lock: it has no expiry, and %2 is not cached.")
                    .arg(lock.title, lock.identity().subject),
                adviceOnDeclaring()};
    }

    static Words ofEternal(const LockReport& lock) {
        return {tr("%1 has no expiry.").arg(lock.title), adviceOnExpiry()};
    }

    void add(const Locks& locks, Kind kind, Severity severity, Words (*ofOne)(const LockReport&),
             const Words& ofMany) {
        const bool singly = locks.size() <= (severity == Severity::Notice ? 1 : 3);
        for (const LockReport* lock : locks) {
            if (singly || lock == locks.front()) {
                const auto [sentence, advice] =
                    singly ? ofOne(*lock)
                           : Words{ofMany.sentence.arg(locks.size()).arg(lock->title), ofMany.advice};
                m_found.push_back({kind, severity, sentence, advice});
            }
            m_found.back().subjects += lock->title;
            m_found.back().names.push_back(lock->name);
        }
    }

    void addShortLeases(const std::vector<ShortLease>& leases) {
        const ShortLease& worst = *std::ranges::max_element(
            leases, {}, [](const ShortLease& each) { return each.took - each.lease; });
        QString sentence = tr("The lease of %1 ran out after about %2, but its value came only after %3.")
                               .arg(worst.lock, shownTtl(worst.lease), shownTtl(worst.took));
        if (leases.size() > 1) {
            sentence += " " + tr("That has happened to %L1 locks.").arg(leases.size());
        }
        m_found.push_back(
            {Kind::ShortLease,
             Severity::Warning,
             sentence,
             tr("Unless its holder crashed, generations overlap: have the application renew the lease, or lengthen it to %1.")
                 .arg(shownTtl(2 * worst.took)),
             {worst.lock}});
    }

    std::vector<Finding> m_found;
};

} // namespace

std::vector<Finding> findingsOfLocks(const LockSnapshot& snapshot) {
    return LockFindings().of(snapshot);
}

} // namespace herdlock::ops
