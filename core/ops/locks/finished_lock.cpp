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
    constexpr std::array texts{QT_TRANSLATE_NOOP("QObject", "Released"),
                               QT_TRANSLATE_NOOP("QObject", "Expired"), QT_TRANSLATE_NOOP("QObject", "Evicted"),
                               QT_TRANSLATE_NOOP("QObject", "Replaced")};
    return QObject::tr(texts.at(static_cast<std::size_t>(ending)));
}

QString FinishedLock::heldText() const {
    if (heldIsExact) {
        return held < 1ms ? QObject::tr("< 1 ms") : shown(held);
    }
    return held < 100ms ? QObject::tr("seen once") : "≥ " + shown(held);
}

} // namespace herdlock::ops
