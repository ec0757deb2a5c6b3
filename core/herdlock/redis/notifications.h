#pragma once

#include "herdlock/redis/server.h"
#include "herdlock/store/inspector.h"

namespace herdlock::redis {

/// Inspector::listen(), by keyspace notifications. It never turns them on.
Result<void> listenForChanges(Server& server, std::span<const std::string> globs, const ChangeSink& sink,
                              const std::stop_token& stop);

} // namespace herdlock::redis
