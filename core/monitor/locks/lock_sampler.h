#pragma once

#include "diagnosis/locks/lock_families.h"
#include "diagnosis/locks/lock_snapshot.h"
#include "monitor/locks/lock_reader.h"

#include <set>

namespace herdlock::ops {

/// Finds the locks among keys that may be locks, with a bounded number of reads. Keys that are alike in name,
/// type, size and TTL make a group. A small group is read whole. Of a large one a sample is read, and the rest
/// only if the sample has a known lock in it.
class LockSampler {
public:
    struct Budget {
        std::size_t reads;
        std::size_t largestWhole;
        std::size_t sampleSize;
    };
    /// What several samplers add to.
    struct Findings {
        std::set<std::string> locks{}; ///< Known ones, and keys that could not be read.
        std::vector<LockReport> possible{};
        std::vector<std::string> data{};
        LockFamilies families{};
        bool isCut = false; ///< There were more than `mostLocks`.
    };

    /// Each `round` takes other samples.
    LockSampler(const LockReader& reader, const KeyTable& keys, Budget budget, std::size_t round,
                std::stop_token stop);

    /// Gives the number of keys that were left unread.
    std::size_t run(Instant now, Findings& findings);

private:
    struct Group {
        KeyFamilies::Id family;
        std::vector<RowId> rows;
    };
    struct Counts {
        std::size_t read = 0;
        std::size_t known = 0;
        std::size_t possible = 0;
        std::size_t absent = 0;
    };

    [[nodiscard]] std::vector<Group> groupKeys(Instant now) const;
    void setEternalOnesApart(std::vector<Group>& groups) const;
    /// Reads `quota` keys of the group, and more if they are known locks.
    Counts sample(Group& group, std::size_t quota, Findings& findings);
    void read(std::span<const RowId> rows, Counts& counts, Findings& findings) const;
    [[nodiscard]] std::vector<std::string> namesOf(std::span<const RowId> rows) const;

    const LockReader& m_reader;
    const LockNames m_names = m_reader.names();
    const KeyTable& m_keys;
    Budget m_budget;
    std::size_t m_round;
    std::stop_token m_stop;
    KeyFamilies m_classifier{m_keys, m_stop};
    std::size_t m_extraReads = mostLocks; ///< Left for groups in which known locks and other keys are mixed.
};

} // namespace herdlock::ops
