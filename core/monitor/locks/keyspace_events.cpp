#include "monitor/locks/keyspace_events.h"

#include <utility>

namespace herdlock::ops {

bool KeyspaceEvents::note(const KeyChange& change, Instant now) {
    const std::scoped_lock lock(m_mutex);
    if (change.kind == KeyChange::Kind::Written) {
        if (m_taken.size() >= capacity && !m_taken.contains(change.key)) {
            return false;
        }
        const auto [taken, isNew] = m_taken.try_emplace(change.key, now);
        taken->second.unreadWrite = ++m_writes;
        return isNew;
    }
    const auto taken = m_taken.extract(change.key);
    // Patterns overlap, so one end can be told twice.
    const bool isEcho = !taken && !m_ended.empty() && m_ended.back().name == change.key;
    if (m_ended.size() < capacity && !isEcho) {
        m_ended.push_back({change.key, change.kind, now,
                           taken ? std::optional(taken.mapped().at) : std::nullopt,
                           taken && taken.mapped().wasRead});
    }
    return false;
}

void KeyspaceEvents::noteGone(const std::string& name, Instant at, bool isTimed) {
    const std::scoped_lock lock(m_mutex);
    const auto taken = m_taken.extract(name);
    if (m_ended.size() < capacity) {
        m_ended.push_back({name, KeyChange::Kind::Removed, at,
                           taken ? std::optional(taken.mapped().at) : std::nullopt,
                           taken && taken.mapped().wasRead, isTimed, true});
    }
}

std::uint64_t KeyspaceEvents::writes() {
    const std::scoped_lock lock(m_mutex);
    return m_writes;
}

void KeyspaceEvents::confirm(const std::string& name, std::uint64_t writesBefore) {
    const std::scoped_lock lock(m_mutex);
    if (const auto taken = m_taken.find(name); taken != m_taken.end()) {
        taken->second.wasRead = true;
        taken->second.unreadWrite = taken->second.unreadWrite > writesBefore ? taken->second.unreadWrite : 0;
    }
}

void KeyspaceEvents::forget(const std::string& name, std::uint64_t writesBefore) {
    const std::scoped_lock lock(m_mutex);
    const auto taken = m_taken.find(name);
    if (taken != m_taken.end() && taken->second.unreadWrite <= writesBefore) {
        // Its end may still be heard of, with its time.
        if (taken->second.wasRead) {
            m_taken.erase(taken);
        } else {
            taken->second.unreadWrite = 0;
        }
    }
}

bool KeyspaceEvents::isUnread(const std::string& name) {
    const std::scoped_lock lock(m_mutex);
    const auto taken = m_taken.find(name);
    return taken == m_taken.end() ? m_taken.size() >= capacity : taken->second.unreadWrite != 0;
}

void KeyspaceEvents::dismiss(const std::string& name) {
    const std::scoped_lock lock(m_mutex);
    m_taken.erase(name);
}

std::vector<std::string> KeyspaceEvents::unread(Instant now) {
    const std::scoped_lock lock(m_mutex);
    std::erase_if(
        m_taken, [&](const auto& each) { return now - each.second.at > (each.second.wasRead ? 60min : 1min); });
    std::vector<std::string> names;
    for (const auto& [name, taken] : m_taken) {
        if (taken.unreadWrite != 0) {
            names.push_back(name);
        }
    }
    return names;
}

std::vector<KeyspaceEvents::Ended> KeyspaceEvents::takeEnded() {
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_ended, {});
}

void KeyspaceEvents::clear() {
    const std::scoped_lock lock(m_mutex);
    m_taken.clear();
}

} // namespace herdlock::ops
