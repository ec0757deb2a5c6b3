#pragma once

#include "base/text/display.h"

#include <vector>

namespace herdlock::ops {

inline constexpr std::size_t mostWarmKeys = 1'000'000;
inline constexpr qint64 largestKeyFile = qint64{256} << 20U;

/// Keys to warm, in the order given. They may repeat.
struct KeyList {
    /// One key a line, JSON Lines or CSV. "-" is standard input.
    static Result<KeyList> ofFile(const QString& path);
    /// The content of a file of this name.
    static Result<KeyList> ofBytes(const QByteArray& content, const QString& name);
    /// The same forms, typed or pasted. Here a line may be a range.
    static Result<KeyList> ofText(const QString& text);

    std::vector<std::string> keys{};
    QString from{};                 ///< Such as "sale.csv", for the operator and the audit log.
    std::size_t rowsWithoutKey = 0; ///< Of a table. Blank rows do not count.
};

/// Fails over mostWarmKeys.
Result<void> checkKeyCount(std::size_t count);

} // namespace herdlock::ops
