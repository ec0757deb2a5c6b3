#include "diagnosis/locks/finished_lock.h"

namespace herdlock::ops {

FinishedLock FinishedLock::of(const LockReport& last, Ending ending) {
    return {.name = last.name,
            .title = last.title,
            .database = last.database,
            .holder = last.holderText(),
            .convention = last.identity().listedUnder().title,
            .verdict = last.verdict(),
            .wasOnlyPossible = last.isOnlyPossible(),
            .ending = ending,
            .held = last.evidence.hasGaps && !last.ageIsExact() ? last.evidence.unchanged.value_or(0ms)
                                                                : last.evidence.age()};
}

QString FinishedLock::endingText() const {
    constexpr std::array texts{QT_TRANSLATE_NOOP("QObject", "Released"),
                               QT_TRANSLATE_NOOP("QObject", "Expired"), QT_TRANSLATE_NOOP("QObject", "Evicted"),
                               QT_TRANSLATE_NOOP("QObject", "Replaced")};
    return QObject::tr(texts.at(static_cast<std::size_t>(ending)));
}

QString FinishedLock::heldText() const {
    if (heldIsExact) {
        return held < 1ms ? QObject::tr("< 1 ms") : displayText(held);
    }
    return held < 100ms ? QObject::tr("seen once") : "≥ " + displayText(held);
}

void FinishedLocks::add(FinishedLock lock) {
    lock.number = m_locks.empty() ? 1 : m_locks.front().number + 1;
    m_names.insert(lock.name);
    m_locks.push_front(std::move(lock));
    if (m_locks.size() > capacity) {
        m_names.erase(m_names.find(m_locks.back().name));
        m_locks.pop_back();
    }
}

} // namespace herdlock::ops
