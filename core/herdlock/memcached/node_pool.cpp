#include "herdlock/memcached/node_pool.h"

#include "herdlock/store/text.h"

#include <algorithm>

namespace herdlock::memcached {

NodePool::NodePool(Url address) : url(std::move(address)), m_prototype(memcached_create(nullptr)) {
    memcached_st* client = m_prototype.get();
    if (client == nullptr) {
        throw std::bad_alloc();
    }
    memcached_behavior_set(client, MEMCACHED_BEHAVIOR_TCP_NODELAY, 1);
    // The settings behind PHP's DISTRIBUTION_CONSISTENT and OPT_LIBKETAMA_COMPATIBLE.
    if (url.distribution == Distribution::Consistent) {
        memcached_behavior_set(client, MEMCACHED_BEHAVIOR_DISTRIBUTION, MEMCACHED_DISTRIBUTION_CONSISTENT);
    } else if (url.distribution == Distribution::Ketama) {
        memcached_behavior_set(client, MEMCACHED_BEHAVIOR_KETAMA_WEIGHTED, 1);
    }
    for (const Endpoint& node : url.endpoints) {
        memcached_server_add_with_weight(client, node.host.c_str(), node.port, node.weight);
        const auto open = [this, node](Instant deadline) {
            return Socket::open(node, deadline).map([this](Socket socket) {
                return std::make_unique<Link>(std::move(socket), *m_prototype, commandsSent);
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
    return PlacedKey{key, std::move(stored)};
}

std::uint16_t NodePool::nodeOf(const PlacedKey& key) const {
    return static_cast<std::uint16_t>(
        memcached_generate_hash(m_prototype.get(), key.routedBy.data(), key.routedBy.size()));
}

} // namespace herdlock::memcached
