#include "herdlock/memcached/node_pool.h"

#include "herdlock/store/text.h"

#include <algorithm>

namespace herdlock::memcached {

NodePool::NodePool(Url address) : url(std::move(address)), m_router(newHandle()) {
    memcached_st* client = m_router.get();
    // The settings behind PHP's DISTRIBUTION_CONSISTENT and OPT_LIBKETAMA_COMPATIBLE.
    if (url.distribution == Distribution::Consistent) {
        memcached_behavior_set(client, MEMCACHED_BEHAVIOR_DISTRIBUTION, MEMCACHED_DISTRIBUTION_CONSISTENT);
    } else if (url.distribution == Distribution::Ketama) {
        memcached_behavior_set(client, MEMCACHED_BEHAVIOR_KETAMA_WEIGHTED, 1);
    }
    for (const Endpoint& node : url.endpoints) {
        memcached_server_add_with_weight(client, node.host.c_str(), node.port, node.weight);
        const auto open = [this, node, &footprint = m_footprints.emplace_back()](Instant deadline) {
            return m_dialer.dial(node, deadline).map([&](Socket socket) {
                return std::make_unique<Link>(std::move(socket), url.addressOf(node), footprint);
            });
        };
        m_links.emplace_back(open, url.timeout);
    }
}

// libmemcached's own check either lets a line break inject commands, or refuses UTF-8 as well.
Result<PlacedKey> NodePool::place(std::string_view key) const {
    constexpr std::size_t longestKey = 250;
    std::string stored = std::string(url.prefix).append(key);
    const auto refuse = [&](const std::string& cause) {
        return failure(ErrorCode::InvalidArgument,
                       "memcached cannot hold the key " + quote(stored) + ": " + cause + ".");
    };
    if (key.empty()) {
        return refuse("it is empty");
    }
    if (stored.size() > longestKey) {
        return refuse("it has " + std::to_string(stored.size()) + " bytes, and the limit is " +
                      std::to_string(longestKey));
    }
    if (std::ranges::any_of(stored, [](unsigned char byte) { return byte <= ' ' || byte == 0x7f; })) {
        return refuse("it has a space or a control character");
    }
    // PHP picks the node by the key alone, and adds the prefix afterwards.
    const std::uint32_t node = memcached_generate_hash(m_router.get(), key.data(), key.size());
    return PlacedKey{std::move(stored), static_cast<std::uint16_t>(node)};
}

} // namespace herdlock::memcached
