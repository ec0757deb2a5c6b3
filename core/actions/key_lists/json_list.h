#pragma once

#include "actions/key_lists/key_collector.h"

namespace herdlock::ops {

bool startsAsJson(const QString& text);
/// An array of texts, numbers or objects, an object with one such array, or an object on each line.
Result<void> readJsonList(const QString& text, KeyCollector& keys);

} // namespace herdlock::ops
