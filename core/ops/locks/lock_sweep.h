#pragma once

#include "ops/locks/lock_reader.h"

#include <set>

namespace herdlock::ops {

/// Searches the keyspace once for the locks of all conventions. Thread-safe.
class LockSweep {
public:
    /// More are not followed.
    static constexpr std::size_t mostLocks = 50'000;

    enum class Depth { ByName, AlsoByType };
    using Bystander = std::function<void(std::string_view key, const KeyFacts& facts)>;
    struct Found {
        Result<ScanSummary> summary;
        std::set<std::string> names; ///< Worth a look.
    };

    LockSweep(const LockReader& reader, const Clock& clock) : m_reader(reader), m_clock(clock) {}

    /// `bystander` is shown the keys that cannot be locks by their names.
    Found run(Depth depth, const std::stop_token& stop, const Bystander& bystander);

private:
    /// Reads the keys, and adds those that are locks. False if there is no room for them all.
    bool sift(const std::vector<std::string>& unsure, std::set<std::string>& locks,
              const std::stop_token& stop);

    const LockReader& m_reader;
    const Clock& m_clock;
    std::mutex m_mutex;
    /// Sorted hashes of names that turned out to be data. Reading a key counts as using it, so they are spared.
    std::vector<std::size_t> m_dismissed;
    Instant m_dismissedUntil;
};

} // namespace herdlock::ops
