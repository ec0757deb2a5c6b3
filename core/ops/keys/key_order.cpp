#include "ops/keys/key_order.h"

#include <algorithm>

namespace herdlock::ops {
namespace {

bool containsFolded(std::string_view name, std::string_view part) {
    const auto fold = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
    return part.empty() || !std::ranges::search(name, part, {}, fold, fold).empty();
}

std::int64_t rankOf(const KeyRow& row, const KeyQuery& query) {
    switch (query.column) {
    case KeyColumn::Type:
        return static_cast<std::int64_t>(row.type);
    case KeyColumn::Size:
        return static_cast<std::int64_t>(row.size.value_or(0));
    case KeyColumn::Ttl:
        return row.expiry.value_or(Instant::max()).time_since_epoch().count();
    case KeyColumn::Lock:
        return query.lockRank(row.name);
    case KeyColumn::Name:
        break;
    }
    return 0;
}

} // namespace

std::vector<RowId> arrangeKeys(const KeyTable& table, const KeyQuery& query, const std::stop_token& stop) {
    struct Ranked {
        std::int64_t rank;
        RowId id;
    };
    std::vector<Ranked> ranked;
    for (RowId id = 0; id < table.size() && !stop.stop_requested(); ++id) {
        const std::string_view name = table.name(id);
        const bool matches =
            containsFolded(name, query.filter) ||
            (query.masks.hides(name) && containsFolded(typed(query.masks.shown(name)), query.filter));
        if (matches && (!query.admits || query.admits(table.row(id)))) {
            ranked.push_back({rankOf(table.row(id), query), id});
        }
    }
    if (stop.stop_requested()) {
        return {};
    }
    std::ranges::sort(ranked, [&](const Ranked& a, const Ranked& b) {
        return a.rank != b.rank ? a.rank < b.rank : table.name(a.id) < table.name(b.id);
    });
    std::vector<RowId> order(ranked.size());
    std::ranges::transform(ranked, order.begin(), &Ranked::id);
    if (query.descending) {
        std::ranges::reverse(order);
    }
    return order;
}

} // namespace herdlock::ops
