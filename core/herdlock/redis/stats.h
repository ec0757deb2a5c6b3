#pragma once

#include "herdlock/redis/node.h"
#include "herdlock/store/node_stats.h"

namespace herdlock::redis {

/// By PING, INFO and SLOWLOG. Managed servers forbid some of them, which only leaves their figures unknown.
Result<NodeStats> readStats(Node& server, const Url& url);

} // namespace herdlock::redis
