#pragma once

#include "ops/locks/lock_report.h"
#include "ui/common/badge.h"

namespace herdlock::ui {

inline Tone toneOf(ops::Verdict verdict) {
    constexpr std::array tones{Tone::Bad, Tone::Warning, Tone::Warning, Tone::Good, Tone::Muted};
    return tones.at(static_cast<std::size_t>(verdict));
}

inline Pill pillOf(ops::Verdict verdict) {
    return {titleOf(verdict), toneOf(verdict)};
}

/// Without text unless the lock is blocking. Blocking by itself is normal, so only a problem makes it red.
inline Pill blockingPill(const ops::LockReport& lock) {
    return {lock.judgement.blocking ? QObject::tr("Blocking users") : QString(),
            lock.isProblem() ? Tone::Bad : Tone::Muted, false};
}

} // namespace herdlock::ui
