#pragma once

#include "base/text/display.h"

#include <vector>

namespace herdlock::ops {

bool hasRange(const QString& text);

/// Fails for text that seems to list several keys, such as `product:1, product:2` or `product:{1,2}`.
Result<void> checkIsOneKey(const QString& text);

/// The keys that a typed line stands for: each `{1..5000}` in it counts through its numbers, and `{001..100}`
/// pads them. Fails, without making any, if there are more than `room`.
Result<std::vector<std::string>> expandRanges(const QString& text, std::size_t room);

} // namespace herdlock::ops
