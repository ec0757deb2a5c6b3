#include "diagnosis/locks/verdict.h"

namespace herdlock::ops {
namespace {

class Judge {
public:
    explicit Judge(const Evidence& evidence) : m_seen(evidence), m_lock(evidence.identity) {}

    Judgement run() {
        const auto& token = m_lock.token;
        Verdict verdict{};
        if (token && token->state == LockToken::State::Failed && !m_seen.isEternal()) {
            verdict = because(Reason::GenerationFailed, Verdict::Failed);
        } else {
            verdict = token && token->renews && !m_seen.isEternal() ? ofOwn(*token) : ofForeign();
        }
        note(Reason::ValueMissing, isBlocking());
        // Who fails to take the lock of a value that is still cached serves that value, and does not wait.
        const bool hasWaiters = m_seen.waiters > 0U && m_lock.kind != LockKind::Possible &&
                                (!isRebuild() || m_seen.value.state != GuardedValue::State::Present);
        note(Reason::Waiters, hasWaiters);
        return {verdict, isBlocking() || hasWaiters, m_reasons};
    }

private:
    [[nodiscard]] bool isRebuild() const { return m_lock.kind == LockKind::Rebuild; }
    [[nodiscard]] bool isBlocking() const { return isRebuild() && m_seen.isValueMissing(); }
    [[nodiscard]] bool isOverdue() const { return m_seen.age() > m_lock.usual; }

    bool note(Reason reason, bool holds = true) {
        if (holds) {
            m_reasons.push_back(reason);
        }
        return holds;
    }

    Verdict because(Reason reason, Verdict verdict) {
        note(reason);
        return verdict;
    }

    /// One look tells: a live holder renews after a third of its lease, so two renewals have been missed.
    Verdict ofOwn(const LockToken& token) {
        const Millis third = token.lease / 3;
        if (m_seen.ttl ? *m_seen.ttl < third - m_seen.tick : m_seen.unchanged > 2 * third + m_seen.tick) {
            return because(Reason::RenewalsMissed, Verdict::Stale);
        }
        if (m_seen.ttl) {
            note(*m_seen.ttl < 2 * third - m_seen.tick - 1s ? Reason::RenewalLate : Reason::RenewedOnTime);
        } else {
            note(Reason::RenewalNotSeenYet);
        }
        return note(Reason::SlowRebuild, isBlocking() && isOverdue()) ? Verdict::Suspect : Verdict::Active;
    }

    Verdict ofForeign() {
        note(Reason::OnlyPossible, m_lock.kind == LockKind::Possible);
        const Verdict verdict = byTime();
        note(Reason::NoExpiry, m_seen.isEternal());
        note(Reason::ExpiryUnknown, m_seen.hidesTtl);
        note(Reason::ClearsByItself, m_seen.ttl.has_value());
        note(Reason::IgnoredByLibrary, m_lock.convention->ignoredAfter.has_value());
        if (!needsForce(verdict) && note(Reason::BrokenFile, m_lock.brokenFile.has_value())) {
            return verdict == Verdict::Stale ? Verdict::Suspect : Verdict::Active;
        }
        return verdict;
    }

    Verdict byTime() {
        if (isLeftover()) {
            return Verdict::Leftover;
        }
        const auto limit = limitOf(m_lock);
        if (!note(Reason::Renewed, isRenewed())) {
            if (limit && isPast(*limit)) {
                return Verdict::Stale;
            }
            noteWhyNotStale(limit.has_value());
        }
        if (note(Reason::SlowRebuild, isBlocking() && isOverdue())) {
            return Verdict::Suspect;
        }
        if (!m_seen.isEternal() || note(Reason::ChangedHands, m_seen.changedHands && !isOverdue())) {
            return Verdict::Active;
        }
        if (!note(Reason::OutlivedUsualTime, m_lock.kind != LockKind::Possible && isOverdue())) {
            note(Reason::LooksAbandoned, m_seen.looksAbandoned() && !m_lock.declared);
        }
        return Verdict::Suspect;
    }

    bool isLeftover() {
        // A lock that has outlived its value and can never expire is stuck, whatever happened under it.
        if (!isRebuild() || !m_lock.convention->neverDeleted || (isBlocking() && !m_seen.ttl)) {
            return false;
        }
        return note(Reason::ValueStored, m_seen.valueRefreshed) ||
               note(Reason::ValueFresh,
                    m_seen.value.ttl && m_seen.refreshWindow && *m_seen.value.ttl > *m_seen.refreshWindow);
    }

    /// Rhythms differ, and a renewal can be late, so it takes three missed ones to tell that they have stopped.
    [[nodiscard]] bool isRenewed() const {
        return m_seen.renewalInterval && m_seen.unchanged <= 3 * *m_seen.renewalInterval;
    }

    bool isPast(Millis limit) {
        if (note(Reason::UnchangedTooLong, m_seen.unchanged > limit)) {
            note(Reason::RenewalsStopped, m_seen.renewalInterval.has_value());
            return true;
        }
        // Its holder's clock may be wrong, and one look shows no renewal. So this is only for a rebuild lock
        // that will not clear soon.
        const bool mayGoByClock = isRebuild() && m_lock.takenAt && !m_seen.renewalInterval &&
                                  !m_seen.isValueReused && (m_seen.isEternal() || m_seen.ttl > limit);
        return note(Reason::TakenTooLongAgo, mayGoByClock && m_seen.now - *m_lock.takenAt > limit);
    }

    void noteWhyNotStale(bool hasLimit) {
        note(Reason::PresentAtEveryCheck, m_seen.hasGaps);
        if (hasLimit) {
            note(m_seen.unchanged ? Reason::WithinLimit : Reason::CannotBeWatched);
        } else {
            note(Reason::NoTimeDeclared, m_lock.kind == LockKind::Job);
        }
    }

    const Evidence& m_seen;
    const LockIdentity& m_lock;
    std::vector<Reason> m_reasons;
};

} // namespace

QString nameOf(Verdict verdict) {
    constexpr std::array names{"stale", "suspect", "failed", "active", "leftover"};
    return names.at(static_cast<std::size_t>(verdict));
}

QString titleOf(Verdict verdict) {
    constexpr std::array titles{QT_TRANSLATE_NOOP("QObject", "Stale"), QT_TRANSLATE_NOOP("QObject", "Suspect"),
                                QT_TRANSLATE_NOOP("QObject", "Failed"), QT_TRANSLATE_NOOP("QObject", "Active"),
                                QT_TRANSLATE_NOOP("QObject", "Leftover")};
    return QObject::tr(titles.at(static_cast<std::size_t>(verdict)));
}

Judgement judge(const Evidence& evidence) {
    return Judge(evidence).run();
}

std::optional<Millis> limitOf(const LockIdentity& lock) {
    if (lock.declared) {
        return lock.declared->longest;
    }
    return lock.kind == LockKind::Rebuild ? std::optional(longestRebuild) : std::nullopt;
}

std::optional<Millis> timeToSettle(const Evidence& evidence) {
    const auto limit = limitOf(evidence.identity);
    const auto unchanged = evidence.unchanged;
    return evidence.hasGaps && limit && unchanged && *unchanged <= *limit && !evidence.identity.brokenFile
               ? std::optional(*limit - *unchanged)
               : std::nullopt;
}

} // namespace herdlock::ops
