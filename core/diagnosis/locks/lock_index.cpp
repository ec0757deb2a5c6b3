#include "diagnosis/locks/lock_index.h"

namespace herdlock::ops {

LockIndex::LockIndex(LockSnapshot snapshot) : m_snapshot(std::move(snapshot)) {
    for (const LockReport& lock : m_snapshot.locks) {
        m_byName[lock.name] = &lock;
        if (const auto& key = lock.identity().guards; key && !lock.valueDatabase) {
            m_byKey.emplace(*key, &lock);
        }
        if (lock.family) {
            m_byFamily.emplace(lock.family->title, &lock);
        }
    }
}

const LockReport* LockIndex::named(std::string_view lock) const {
    const auto found = m_byName.find(lock);
    return found == m_byName.end() ? nullptr : found->second;
}

const LockReport* LockIndex::guarding(std::string_view key) const {
    const auto found = m_byKey.find(key);
    return found == m_byKey.end() ? nullptr : found->second;
}

const LockReport* LockIndex::firstOf(const LockFamily& family) const {
    const auto found = m_byFamily.find(family.title);
    return found == m_byFamily.end() ? nullptr : found->second;
}

} // namespace herdlock::ops
