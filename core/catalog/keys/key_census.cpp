#include "catalog/keys/key_census.h"

#include <algorithm>

namespace herdlock::ops {

std::size_t Family::expiring(Instant from, Instant to) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(expiries, std::max(from, to)) -
                                    std::ranges::lower_bound(expiries, from));
}

KeyCensus KeyCensus::of(const KeyTable& table, std::span<const RowId> rows, const std::stop_token& stop) {
    KeyCensus census{std::make_shared<const KeyFamilies>(table, stop)};
    std::map<KeyFamilies::Id, Family> counted;
    for (const RowId id : rows) {
        if (stop.stop_requested()) {
            return census;
        }
        const KeyRow row = table.row(id);
        Family& family = counted[census.classifier->idOf(row.name)];
        ++family.keys;
        family.bytes += row.size.value_or(0);
        if (row.expiry) {
            family.expiries.push_back(*row.expiry);
        }
    }
    for (auto& [id, family] : counted) {
        family.id = id;
        family.name = census.classifier->nameOf(id);
        std::ranges::sort(family.expiries);
        census.families.push_back(std::move(family));
    }
    std::ranges::sort(census.families, [](const Family& a, const Family& b) {
        return std::tie(b.keys, a.name) < std::tie(a.keys, b.name);
    });
    return census;
}

bool KeySelection::admits(const KeyRow& row) const {
    const bool inTime =
        !expiring || (row.expiry && *row.expiry >= expiring->first && *row.expiry < expiring->second);
    return inTime && (!classifier || classifier->idOf(row.name) == family);
}

} // namespace herdlock::ops
