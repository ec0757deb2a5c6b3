#pragma once

#include "herdlock/redis/node.h"
#include "herdlock/store/node_stats.h"

namespace herdlock::redis {

/// By PING and INFO. Managed servers forbid INFO, which only leaves the figures unknown.
Result<NodeStats> readStats(Node& server, std::uint32_t database);

} // namespace herdlock::redis
