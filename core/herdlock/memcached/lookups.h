#pragma once

#include "herdlock/memcached/node_pool.h"

/// Many keys at once, pipelined to each node, and with no effect on the eviction order where that can be had.
namespace herdlock::memcached {

std::vector<Lookup<KeyFacts>> factsOf(NodePool& pool, std::span<const std::string> keys);
std::vector<Lookup<Head>> headsOf(NodePool& pool, std::span<const std::string> keys, std::size_t limit);

} // namespace herdlock::memcached
