#pragma once

#include "herdlock/redis/connection.h"
#include "herdlock/store/vitals.h"

namespace herdlock::redis {

/// By PING and INFO. Managed servers forbid INFO, which only leaves the figures unknown.
Result<NodeVitals> readVitals(Server& server);

} // namespace herdlock::redis
