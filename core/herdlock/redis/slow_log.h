#pragma once

#include "herdlock/redis/connection.h"
#include "herdlock/redis/info.h"

namespace herdlock::redis {

/// The latest entries of the whole server. Their arguments, which may be users' data, go no further than this.
/// Nothing if the log is forbidden. `info` gives the server's time.
std::optional<std::vector<SlowCommand>> readSlowLog(Connection& connection, const Info& info,
                                                    std::string_view prefix);

} // namespace herdlock::redis
