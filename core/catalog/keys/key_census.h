#pragma once

#include "catalog/keys/key_families.h"

#include <QString>

namespace herdlock::ops {

struct Family {
    /// How many expire from `from` on, and before `to`.
    [[nodiscard]] std::size_t expiring(Instant from, Instant to) const;

    KeyFamilies::Id id = 0;
    std::string name{};
    std::size_t keys = 0;
    std::uint64_t bytes = 0;         ///< Of those whose size is known.
    std::vector<Instant> expiries{}; ///< In order. The other keys have none.
};

/// The keys of a table, counted by family.
struct KeyCensus {
    /// Counts only `rows`, but tells the families from the whole table, so that a filter does not change them.
    static KeyCensus of(const KeyTable& table, std::span<const RowId> rows, const std::stop_token& stop = {});

    std::shared_ptr<const KeyFamilies> classifier{};
    std::vector<Family> families{}; ///< The largest first.
};

/// Keys picked by their family, by when they expire, or by both.
struct KeySelection {
    [[nodiscard]] bool admits(const KeyRow& row) const;

    std::shared_ptr<const KeyFamilies> classifier{}; ///< Null for any family.
    KeyFamilies::Id family = 0;
    std::optional<std::pair<Instant, Instant>> expiring{};
    QString title{}; ///< Such as "the keys like product:*".
};

} // namespace herdlock::ops
