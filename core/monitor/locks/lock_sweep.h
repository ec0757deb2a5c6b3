#pragma once

#include "diagnosis/locks/lock_snapshot.h"
#include "monitor/locks/lock_sampler.h"

namespace herdlock::ops {

/// Searches the keyspace once for the locks of all conventions, and for possible ones. Thread-safe.
class LockSweep {
public:
    enum class Depth { ByName, AlsoByValue };
    using OtherKeySink = std::function<void(std::string_view key, const KeyFacts& facts)>;
    struct Found {
        Result<ScanSummary> summary;
        std::set<std::string> names{}; ///< Worth following.
        LockFamilies families{};
        SweepCoverage coverage{};
    };

    LockSweep(const LockReader& reader, const Clock& clock);

    /// `bystander` is shown the keys that no convention names.
    Found run(Depth depth, const std::stop_token& stop, const OtherKeySink& otherKeys);

private:
    struct Candidates {
        KeyTableBuilder named;
        KeyTableBuilder free;
    };

    Found list(const LockNames& names, Depth depth, Candidates& candidates, const std::stop_token& stop,
               const OtherKeySink& otherKeys) const;
    void dismiss(const LockNames& names, const std::vector<std::string>& data);

    const LockReader& m_reader;
    const Clock& m_clock;
    std::mutex m_mutex;
    std::size_t m_round; ///< Picks the samples. It starts from the time, so that each run reads other keys.
    /// Sorted hashes of names that turned out to be data. Reading a key counts as using it, so they are spared.
    std::vector<std::size_t> m_dismissed;
    Instant m_dismissedUntil;
};

} // namespace herdlock::ops
