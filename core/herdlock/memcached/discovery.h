#pragma once

#include "herdlock/memcached/link.h"

namespace herdlock::memcached {

/// The nodes of its pool, as ElastiCache and its like tell them for `config get cluster`. Empty for any other
/// server.
Result<std::vector<Endpoint>> discoverNodes(Link& link);

} // namespace herdlock::memcached
