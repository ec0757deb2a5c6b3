#pragma once

#include "ops/keys/key_table.h"

namespace herdlock::ops {

enum class KeyColumn { Name, Type, Size, Ttl, Lock };

struct KeyQuery {
    std::string filter{}; ///< Bytes that the name must contain, in any ASCII letter case. Never a pattern.
    KeyColumn column = KeyColumn::Name;
    bool descending = false;
    /// Orders the Lock column, lowest first.
    std::function<int(std::string_view key)> lockRank{};
};

/// The rows that pass the filter, in order. Equal rows are ordered by name, so that they keep their places
/// from one scan to the next. Once `stop` fires the result is of no use.
std::vector<RowId> arrangeKeys(const KeyTable& table, const KeyQuery& query, const std::stop_token& stop);

} // namespace herdlock::ops
