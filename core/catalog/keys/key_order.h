#pragma once

#include "base/text/masks.h"
#include "catalog/keys/key_table.h"

namespace herdlock::ops {

enum class KeyColumn { Name, Type, Size, Ttl, Lock };

struct KeyQuery {
    std::string filter{}; ///< Bytes that the name must contain, in any ASCII letter case. Never a pattern.
    KeyColumn column = KeyColumn::Name;
    bool descending = false;
    /// Orders the Lock column, lowest first.
    std::function<int(std::string_view key)> lockRank{};
    std::function<bool(const KeyRow& row)> admits{}; ///< A further filter.
    Masks masks{};                                   ///< So that a name is also found as it is shown.
};

/// The rows that pass the filter, in order. Equal rows are ordered by name, so that they keep their places
/// from one scan to the next. Once `stop` fires the result is of no use.
std::vector<RowId> arrangeKeys(const KeyTable& table, const KeyQuery& query, const std::stop_token& stop);

} // namespace herdlock::ops
