#include "catalog/keys/key_order.h"

#include <algorithm>
#include <array>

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

struct Ranked {
    std::int64_t rank;
    RowId id;
};

/// Seven bytes of the name from `from` on, and then how many it has left, up to 8.
std::int64_t rankOfName(std::string_view name, std::size_t from) {
    const std::string_view rest = name.substr(std::min(from, name.size()));
    std::int64_t rank = 0;
    for (std::size_t i = 0; i < 7; ++i) {
        rank = (rank * 256) + (i < rest.size() ? static_cast<unsigned char>(rest[i]) : 0);
    }
    return (rank * 16) + std::min<std::int64_t>(std::ssize(rest), 8);
}

/// By rank, and equals by name. Comparing the names themselves would fetch two of them from all over memory at
/// each step, so each row carries the next few bytes of its own. The work comes in pieces, to heed `stop`.
void sortRows(std::span<Ranked> all, const KeyTable& table, const std::stop_token& stop) {
    constexpr std::size_t longestPiece = 100'000;
    struct Piece {
        std::span<Ranked> rows;
        std::size_t sharedBytes; ///< Rows of equal rank agree in this many.
    };
    for (std::vector<Piece> pieces{{all, 0}}; !pieces.empty() && !stop.stop_requested();) {
        const auto [rows, shared] = pieces.back();
        pieces.pop_back();
        const auto breakTie = [&, from = shared](std::span<Ranked> equals) {
            if (equals.size() > 1) {
                std::ranges::for_each(equals,
                                      [&](Ranked& row) { row.rank = rankOfName(table.name(row.id), from); });
                pieces.push_back({equals, from + 7});
            }
        };
        if (rows.size() > longestPiece) {
            std::array ranks{rows.front().rank, rows[rows.size() / 2].rank, rows.back().rank};
            std::ranges::sort(ranks);
            const auto notLess =
                std::ranges::partition(rows, [&](const Ranked& row) { return row.rank < ranks[1]; });
            const auto greater =
                std::ranges::partition(notLess, [&](const Ranked& row) { return row.rank == ranks[1]; });
            pieces.push_back({{rows.begin(), notLess.begin()}, shared});
            pieces.push_back({greater, shared});
            breakTie({notLess.begin(), greater.begin()});
            continue;
        }
        std::ranges::sort(rows, {}, &Ranked::rank);
        for (auto first = rows.begin(); first != rows.end();) {
            const auto end = std::find_if(first, rows.end(),
                                          [rank = first->rank](const Ranked& row) { return row.rank != rank; });
            breakTie({std::exchange(first, end), end});
        }
    }
}

} // namespace

std::vector<RowId> arrangeKeys(const KeyTable& table, const KeyQuery& query, const std::stop_token& stop) {
    std::vector<Ranked> ranked;
    ranked.reserve(table.size());
    for (RowId id = 0; id < table.size() && !stop.stop_requested(); ++id) {
        const std::string_view name = table.name(id);
        const bool matches =
            containsFolded(name, query.filter) ||
            (query.masks.hides(name) && containsFolded(parseKey(query.masks.displayText(name)), query.filter));
        if (matches && (!query.admits || query.admits(table.row(id)))) {
            ranked.push_back({rankOf(table.row(id), query), id});
        }
    }
    sortRows(ranked, table, stop);
    if (stop.stop_requested()) {
        return {};
    }
    std::vector<RowId> order(ranked.size());
    std::ranges::transform(ranked, order.begin(), &Ranked::id);
    if (query.descending) {
        std::ranges::reverse(order);
    }
    return order;
}

} // namespace herdlock::ops
