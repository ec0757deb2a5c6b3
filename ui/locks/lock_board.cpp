#include "ui/locks/lock_board.h"

namespace herdlock::ui {

LockBoard::LockBoard(ops::LockSnapshot snapshot) : m_snapshot(std::move(snapshot)) {
    for (const ops::LockReport& lock : m_snapshot.locks) {
        m_byName[lock.name] = &lock;
        if (const auto& key = lock.identity().guards; key && !lock.valueDatabase) {
            m_byKey.emplace(*key, &lock);
        }
        if (lock.family) {
            m_byFamily.emplace(lock.family->title, &lock);
        }
    }
}

const ops::LockReport* LockBoard::named(std::string_view lock) const {
    const auto found = m_byName.find(lock);
    return found == m_byName.end() ? nullptr : found->second;
}

const ops::LockReport* LockBoard::guarding(std::string_view key) const {
    const auto found = m_byKey.find(key);
    return found == m_byKey.end() ? nullptr : found->second;
}

const ops::LockReport* LockBoard::firstOf(const ops::LockFamily& family) const {
    const auto found = m_byFamily.find(family.title);
    return found == m_byFamily.end() ? nullptr : found->second;
}

int LockBoard::count(ops::Verdict verdict) const {
    return static_cast<int>(std::ranges::count(m_snapshot.locks, verdict, &ops::LockReport::verdict));
}

} // namespace herdlock::ui
