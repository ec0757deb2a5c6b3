#pragma once

#include "herdlock/memcached/node_pool.h"

/// Many keys at once, pipelined to each node, and with no effect on the eviction order where that can be had.
namespace herdlock::memcached {

/// Where a key is sought. The node that its hash predicts is always asked first.
enum class Search {
    ByHash,
    AlsoElsewhere, ///< Other clients may hash otherwise. It is absent if the predicted node says so.
    EveryNode,     ///< The hashing is not known. It is absent only if every node says so.
};

std::vector<Lookup<KeyFacts>> factsOf(NodePool& pool, std::span<const std::string> keys, Search search);
std::vector<Lookup<Head>> headsOf(NodePool& pool, std::span<const std::string> keys, std::size_t limit,
                                  Search search);

} // namespace herdlock::memcached
