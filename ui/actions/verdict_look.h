#pragma once

#include "diagnosis/locks/lock_report.h"
#include "ui/common/badge.h"

namespace herdlock::ui {

inline Tone toneOf(ops::Verdict verdict) {
    constexpr std::array tones{Tone::Bad, Tone::Warning, Tone::Warning, Tone::Good, Tone::Muted};
    return tones.at(static_cast<std::size_t>(verdict));
}

/// A possible lock is shown as that, because its verdict would overstate what is known.
inline Pill pillOf(const ops::LockReport& lock) {
    if (lock.isOnlyPossible()) {
        return {QObject::tr("Possible"), lock.isProblem() ? Tone::Warning : Tone::Muted};
    }
    return {titleOf(lock.verdict()), toneOf(lock.verdict())};
}

/// Without text unless the lock is blocking. Blocking by itself is normal, so only a problem makes it red.
inline Pill blockingPill(const ops::LockReport& lock) {
    return {lock.judgement.blocking ? QObject::tr("Value missing") : QString(),
            lock.isProblem() ? Tone::Bad : Tone::Muted, false};
}

} // namespace herdlock::ui
