#pragma once

#include "herdlock/redis/server.h"
#include "herdlock/store/inspector.h"

namespace herdlock::redis {

/// Inspector::scan(). Keys that move to another node meanwhile, by resharding or failover, are followed there.
Result<ScanSummary> scanKeyspace(Server& server, std::string_view glob, Detail detail, const KeySink& sink,
                                 const std::stop_token& stop);

} // namespace herdlock::redis
