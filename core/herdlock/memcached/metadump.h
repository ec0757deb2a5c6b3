#pragma once

#include "herdlock/memcached/link.h"

namespace herdlock::memcached {

struct DumpTimeouts {
    Millis silence; ///< Of the server. The whole listing may take longer.
    Millis queue;   ///< While it lists for another client.
};

/// Lists every item of one node, with its stored name. False if the sink ended it early.
///
/// A listing that does not run to its end closes the connection, which is how memcached is told to stop.
Result<bool> metadump(Link& link, DumpTimeouts timeouts, const KeySink& sink, const std::stop_token& stop);

} // namespace herdlock::memcached
