#pragma once

#include "herdlock/memcached/link.h"

namespace herdlock::memcached {

/// By `stats`.
Result<NodeVitals> readVitals(Link& link);

} // namespace herdlock::memcached
