#pragma once

#include "actions/key_lists/key_collector.h"

namespace herdlock::ops {

/// One column of a table whose header stands among the first rows, with commas, semicolons, tabs or bars
/// between its cells. False, with nothing read, if the text is no table.
Result<bool> readTable(std::string_view text, Given given, KeyCollector& keys);

} // namespace herdlock::ops
