#pragma once

#include "herdlock/memcached/meta_connection.h"

namespace herdlock::memcached {

/// By `stats`.
Result<NodeVitals> readVitals(MetaConnection& connection);

} // namespace herdlock::memcached
