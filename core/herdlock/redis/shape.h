#pragma once

#include "herdlock/redis/node.h"

namespace herdlock::redis {

enum class Shape {
    Single,
    Cluster,
    Opaque, ///< It does not say. It may be a proxy that spreads keys over several servers.
};

/// Asks what kind of Redis this is, and notes whether it hangs up on commands.
Result<Shape> shapeOf(Node& node);

/// False if it does not say.
Result<bool> isReplica(Node& node);

} // namespace herdlock::redis
