#pragma once

#include <QString>

#include <vector>

namespace herdlock::ops {

/// No value is read deeper than this.
inline constexpr int deepestValue = 64;

/// One member of a value, ready to show. The rows after it that lie one level deeper are its own members.
struct ValueRow {
    bool operator==(const ValueRow&) const = default;

    int depth = 0;
    QString name{};
    QString value{}; ///< For an array or an object, what it is.
};

using ValueRows = std::vector<ValueRow>;

} // namespace herdlock::ops
