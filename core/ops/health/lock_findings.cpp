#include "ops/health/lock_findings.h"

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
        Locks eternal;
        for (const LockReport& lock : snapshot.locks) {
            const bool blocking = lock.judgement.blocking;
            if (lock.verdict() == Verdict::Stale) {
                (blocking ? stuck : stale).push_back(&lock);
            } else if (lock.verdict() == Verdict::Suspect && blocking) {
                slow.push_back(&lock);
            } else if (lock.evidence.isEternal() && !lock.identity().mayBeData) {
                eternal.push_back(&lock);
            }
        }
        add(stuck, Kind::StaleLock, Severity::Critical, ofStuck,
            {tr("%L1 stale locks are blocking callers, among them %2."),
             tr("Release them, then warm their keys.")});
        add(stale, Kind::StaleLock, Severity::Warning, ofStale,
            {tr("%L1 locks are stale, among them %2."), tr("Release them.")});
        add(slow, Kind::BlockingLock, Severity::Warning, ofSlow,
            {tr("%L1 locks that may be stuck are blocking callers, among them %2."),
             tr("Check their holders, and the origin.")});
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

    static QString releaseAdvice(const LockReport& lock) {
        return lock.hasRepair() ? tr("Release it and regenerate the value.")
                                : tr("Release it, so that the next caller can take it.");
    }

    static Words ofStuck(const LockReport& lock) {
        const bool needsValue = lock.isRepairable() && lock.identity().convention->neverDeleted;
        return {tr("%1 is stale, and callers are waiting for %2.").arg(lock.title, lock.identity().subject),
                needsValue ? tr("Release it and regenerate the value: only that frees its callers.")
                           : releaseAdvice(lock)};
    }

    static Words ofStale(const LockReport& lock) {
        const auto& value = lock.evidence.value;
        return {lock.isRepairable() && value.ttl
                    ? tr("%1 is stale, so nobody can refresh its value, which expires in %2.")
                          .arg(lock.title, shownTtl(value.ttl))
                    : tr("%1 is stale, and has been held for %2.").arg(lock.title, lock.ageText()),
                releaseAdvice(lock)};
    }

    static Words ofSlow(const LockReport& lock) {
        return {
            !lock.evidence.isEternal() ? tr("%1 is slow to finish, and callers are waiting for %2.")
                                             .arg(lock.title, lock.identity().subject)
                                       : tr("%1 has no expiry, and callers are waiting for %2.")
                                             .arg(lock.title, lock.identity().subject),
            !lock.evidence.isEternal()
                ? tr("Its holder is alive: check the origin.")
                : tr("Check its holder. It turns stale once it has been watched for %1 without a break, in the window or with --observe.")
                      .arg(shown(lock.evidence.expected))};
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
