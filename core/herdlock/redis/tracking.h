#pragma once

#include "herdlock/redis/server.h"
#include "herdlock/store/key_stream.h"

#include <stop_token>

namespace herdlock::redis {

/// Inspector::follow(), by broadcast tracking on every primary.
Result<void> followByTracking(Server& server, const KeyEventSink& sink, const std::stop_token& stop);

} // namespace herdlock::redis
