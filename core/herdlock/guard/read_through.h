#pragma once

#include "herdlock/guard/background.h"
#include "herdlock/guard/subject.h"

namespace herdlock {

/// The one loop behind every strategy: takes turns until there is a value or the wait is over.
Result<Fetched> readThrough(const std::shared_ptr<Scope>& scope, Background& background, std::string_view key,
                            const Generator& generator, const std::stop_token& cancel);

} // namespace herdlock
