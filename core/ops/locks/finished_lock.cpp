#include "ops/locks/finished_lock.h"

namespace herdlock::ops {

FinishedLock FinishedLock::of(const LockReport& last, Ending ending) {
    return {.title = last.title,
            .holder = last.holderText(),
            .convention = last.identity().convention->title,
            .verdict = last.verdict(),
            .ending = ending,
            .held = last.evidence.age};
}

QString FinishedLock::endingText() const {
    constexpr std::array texts{QT_TR_NOOP("Released"), QT_TR_NOOP("Expired"), QT_TR_NOOP("Evicted"),
                               QT_TR_NOOP("Replaced")};
    return QObject::tr(texts.at(static_cast<std::size_t>(ending)));
}

QString FinishedLock::heldText() const {
    if (heldIsExact) {
        return held < 1ms ? QObject::tr("< 1 ms") : shown(held);
    }
    return held < 100ms ? QObject::tr("seen once") : "≥ " + shown(held);
}

} // namespace herdlock::ops
