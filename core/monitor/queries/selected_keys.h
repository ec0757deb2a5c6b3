#pragma once

#include "catalog/keys/key_census.h"
#include "monitor/session/session.h"

namespace herdlock::ops {

/// The names of all keys of a selection, other than locks.
Result<std::vector<std::string>> listSelection(const Session& session, const KeySelection& selection,
                                               std::size_t limit, const std::stop_token& stop);

} // namespace herdlock::ops
