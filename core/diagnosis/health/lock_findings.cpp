#include "diagnosis/health/lock_findings.h"

namespace herdlock::ops {
namespace {

using Code = Finding::Code;

std::optional<Code> codeOf(const LockReport& lock) {
    const Judgement& judged = lock.judgement;
    if (lock.isOnlyPossible()) {
        return lock.isProblem() ? std::optional(Code::PossiblyAbandoned) : std::nullopt;
    }
    const bool isValueMissing =
        judged.blocking && (judged.has(Reason::ValueMissing) || !judged.has(Reason::Waiters));
    if (lock.verdict() == Verdict::Stale) {
        const Code ifNotMissing = judged.blocking ? Code::StaleWithWaiters : Code::Stale;
        return isValueMissing ? Code::StaleWithValueMissing : ifNotMissing;
    }
    if (isValueMissing && (judged.has(Reason::SlowRebuild) || judged.has(Reason::LooksAbandoned) ||
                           judged.has(Reason::BrokenFile))) {
        return Code::SlowWithValueMissing;
    }
    if (lock.evidence.isEternal()) {
        return judged.has(Reason::OutlivedUsualTime) ? Code::OverdueWithoutExpiry : Code::WithoutExpiry;
    }
    return std::nullopt;
}

} // namespace

std::vector<Finding> findingsOfLocks(const LockSnapshot& snapshot) {
    std::map<Code, std::vector<const LockReport*>> byCode;
    for (const LockReport& lock : snapshot.locks) {
        if (const auto code = codeOf(lock)) {
            byCode[*code].push_back(&lock);
        }
    }
    std::vector<Finding> findings;
    for (const auto& [code, locks] : byCode) {
        const bool singly = code != Code::WithoutExpiry && locks.size() <= Finding::mostNamedSingly;
        for (const LockReport* lock : locks) {
            if (singly || lock == locks.front()) {
                findings.push_back(Finding::of(code, *lock));
                findings.back().id += singly ? "/" + lock->title : QString();
            }
            findings.back().subjects += lock->title;
            findings.back().names.push_back(lock->name);
        }
    }
    if (const auto& leases = snapshot.shortLeases; !leases.empty()) {
        const ShortLease& worst = *std::ranges::max_element(
            leases, {}, [](const ShortLease& each) { return each.took - each.lease; });
        findings.push_back(Finding::of(Code::LeaseRanOut, Finding::ShortLeases{worst, leases.size()}));
        findings.back().subjects += worst.lock;
    }
    return findings;
}

} // namespace herdlock::ops
