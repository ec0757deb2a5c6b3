#pragma once

#include "herdlock/memcached/handle.h"
#include "herdlock/store/url.h"

namespace herdlock::memcached {

/// Picks a key's node as PHP's memcached extension does. It never connects. Thread-safe.
class Hasher {
public:
    Hasher(const std::vector<Endpoint>& nodes, Distribution distribution) : m_handle(newHandle()) {
        // The settings behind PHP's DISTRIBUTION_CONSISTENT and OPT_LIBKETAMA_COMPATIBLE.
        if (distribution == Distribution::Consistent) {
            memcached_behavior_set(m_handle.get(), MEMCACHED_BEHAVIOR_DISTRIBUTION,
                                   MEMCACHED_DISTRIBUTION_CONSISTENT);
        } else if (distribution == Distribution::Ketama) {
            memcached_behavior_set(m_handle.get(), MEMCACHED_BEHAVIOR_KETAMA_WEIGHTED, 1);
        }
        for (const Endpoint& node : nodes) {
            memcached_server_add_with_weight(m_handle.get(), node.host.c_str(), node.port, node.weight);
        }
    }

    /// PHP goes by the key alone, and adds its prefix afterwards.
    [[nodiscard]] std::uint16_t nodeOf(std::string_view key) const {
        return static_cast<std::uint16_t>(memcached_generate_hash(m_handle.get(), key.data(), key.size()));
    }

private:
    Handle m_handle;
};

} // namespace herdlock::memcached
