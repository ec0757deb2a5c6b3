#pragma once

#include "actions/warming/key_list.h"

namespace herdlock::ops {

/// The `key` column of a table whose header stands among the first rows, with commas, semicolons, tabs or
/// bars between its cells. Nothing if the text is no table. `namedAsTable` says that its file's name claims so.
Result<std::optional<KeyList>> readKeyColumn(std::string_view text, bool namedAsTable);

} // namespace herdlock::ops
