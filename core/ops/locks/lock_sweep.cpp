#include "ops/locks/lock_sweep.h"

namespace herdlock::ops {

// Names are matched here, not by the server: no one glob covers prefixes and suffixes alike.
LockSweep::Found LockSweep::run(Depth depth, const std::stop_token& stop, const Bystander& bystander) {
    constexpr std::size_t few = 1000;
    constexpr std::size_t mostUnsure = 1'000'000;
    const std::scoped_lock lock(m_mutex);
    if (m_clock.now() >= m_dismissedUntil) {
        m_dismissed = {};
    }
    const LockNames names = m_reader.names();
    const bool deep = depth == Depth::AlsoByType;
    std::set<std::string> found;
    std::vector<std::string> unsure;
    bool isTyped = true;
    const auto collect = [&](std::string_view key, const KeyFacts& facts) {
        isTyped &= facts.type != KeyType::Unknown;
        const bool isNamed = names.mayBeLock(key);
        if (isNamed && names.keyOf(key)) {
            found.emplace(key);
        } else if ((isNamed || (deep && mayBeFreeNamedLock(facts))) &&
                   !std::ranges::binary_search(m_dismissed, std::hash<std::string_view>()(key))) {
            unsure.emplace_back(key);
        }
        if (!isNamed && bystander) {
            bystander(key, facts);
        }
        return found.size() < mostLocks && unsure.size() < mostUnsure;
    };
    auto summary = m_reader.inspector().scan("*", deep ? Detail::Full : Detail::Name, collect, stop);
    // Without types, a deep sweep is an ordinary one.
    if (summary && deep && !isTyped && !summary->notes.empty()) {
        summary->gaps.push_back(summary->notes.front());
    }
    // Locks are read where they should be, so one that was listed elsewhere will not be found.
    if (const auto misplaced = summary.value_or(ScanSummary()).misplacement) {
        summary->gaps.push_back(misplaced->cause);
    }
    if (unsure.size() <= few) {
        found.insert(unsure.begin(), unsure.end());
    } else if (!sift(unsure, found, stop) && summary) {
        summary->endedEarly = true;
    }
    return {std::move(summary), std::move(found)};
}

bool LockSweep::sift(const std::vector<std::string>& unsure, std::set<std::string>& locks,
                     const std::stop_token& stop) {
    constexpr std::size_t batchSize = 500;
    m_dismissedUntil = m_dismissed.empty() ? m_clock.now() + 10min : m_dismissedUntil;
    std::span<const std::string> left = unsure;
    while (!left.empty() && locks.size() < mostLocks && !stop.stop_requested()) {
        const auto batch = left.first(std::min({batchSize, left.size(), mostLocks - locks.size()}));
        left = left.subspan(batch.size());
        for (std::size_t i = 0; const auto& [lock, isOtherKey] : m_reader.read(batch)) {
            const std::string& name = batch[i++];
            if (isOtherKey) {
                m_dismissed.push_back(std::hash<std::string>()(name));
            } else if (!lock || *lock) {
                locks.insert(name);
            }
        }
    }
    std::ranges::sort(m_dismissed);
    return left.empty();
}

} // namespace herdlock::ops
