#pragma once

#include "diagnosis/locks/lock_snapshot.h"

#include <unordered_map>

namespace herdlock::ops {

/// A snapshot of the locks, in which one is found by its name, key or family. Immutable.
class LockIndex {
public:
    LockIndex() = default;
    explicit LockIndex(LockSnapshot snapshot);
    Q_DISABLE_COPY_MOVE(LockIndex)

    [[nodiscard]] const LockSnapshot& snapshot() const { return m_snapshot; }
    /// Null if there is none.
    [[nodiscard]] const LockReport* named(std::string_view lock) const;
    [[nodiscard]] const LockReport* guarding(std::string_view key) const;
    /// The worst of a family's sample.
    [[nodiscard]] const LockReport* firstOf(const LockFamily& family) const;

private:
    using Index = std::unordered_map<std::string_view, const LockReport*>;

    LockSnapshot m_snapshot;
    Index m_byName;
    Index m_byKey;
    std::map<QString, const LockReport*> m_byFamily;
};

} // namespace herdlock::ops
