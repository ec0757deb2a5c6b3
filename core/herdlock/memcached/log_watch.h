#pragma once

#include "herdlock/memcached/node_pool.h"
#include "herdlock/store/key_stream.h"

#include <stop_token>

namespace herdlock::memcached {

/// Inspector::follow(), by `watch` on every node.
Result<void> followByWatching(NodePool& pool, const KeyEventSink& sink, const std::stop_token& stop);

} // namespace herdlock::memcached
