#include "herdlock/memcached/node_pool.h"

#include "herdlock/store/text.h"

#include <algorithm>

namespace herdlock::memcached {

NodePool::NodePool(Url address, std::shared_ptr<Tunnel> tunnel)
    : url(std::move(address)), m_dialer(url, std::move(tunnel)) {
    for (const Endpoint& node : url.endpoints) {
        const auto open = [this, node, &ownTraffic = m_ownTraffic.emplace_back()](Instant deadline) {
            return shakeHands([&] { return m_dialer.dial(node, deadline); }, !url.user.empty())
                .map([&](Handshake handshake) {
                    return std::make_unique<Link>(std::move(handshake), ownTraffic, url);
                });
        };
        m_links.emplace_back(open, url.timeout);
    }
}

// libmemcached's own check either lets a line break inject commands, or refuses UTF-8 as well.
Result<PlacedKey> NodePool::place(std::string_view key, Names names) const {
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
    if (names == Names::Plain && !fitsTextProtocol(stored)) {
        return refuse("it has a space or a control character");
    }
    return PlacedKey{std::move(stored), m_hasher.nodeOf(key)};
}

} // namespace herdlock::memcached
