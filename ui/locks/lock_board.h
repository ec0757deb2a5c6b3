#pragma once

#include "ops/locks/lock_tracker.h"

#include <unordered_map>

namespace herdlock::ui {

/// The locks at one moment, for every page that shows some. Immutable.
class LockBoard {
public:
    LockBoard() = default;
    explicit LockBoard(ops::LockSnapshot snapshot);
    Q_DISABLE_COPY_MOVE(LockBoard)

    [[nodiscard]] const ops::LockSnapshot& snapshot() const { return m_snapshot; }
    /// Null if there is none.
    [[nodiscard]] const ops::LockReport* named(std::string_view lock) const;
    [[nodiscard]] const ops::LockReport* guarding(std::string_view key) const;
    /// The worst of a family's sample.
    [[nodiscard]] const ops::LockReport* firstOf(const ops::LockFamily& family) const;
    [[nodiscard]] int count(ops::Verdict verdict) const;

private:
    using Index = std::unordered_map<std::string_view, const ops::LockReport*>;

    ops::LockSnapshot m_snapshot;
    Index m_byName;
    Index m_byKey;
    std::map<QString, const ops::LockReport*> m_byFamily;
};

} // namespace herdlock::ui
