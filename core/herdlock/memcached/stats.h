#pragma once

#include "herdlock/memcached/link.h"

namespace herdlock::memcached {

/// By `stats`.
Result<NodeStats> readStats(Link& link);

} // namespace herdlock::memcached
