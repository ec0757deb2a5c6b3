#pragma once

#include "herdlock/memcached/hasher.h"
#include "herdlock/memcached/link.h"
#include "herdlock/net/dialer.h"
#include "herdlock/net/pool.h"

#include <deque>

namespace herdlock::memcached {

struct PlacedKey {
    std::string stored;
    std::uint16_t node;
};

/// The nodes of a pool, and which key lives on which. A dead node is never ejected: its keys would move,
/// and a lock could then have two holders. Thread-safe.
class NodePool {
public:
    /// Others can write a key with spaces, so it can be read. Herdlock writes none.
    enum class Names { Plain, Any };

    NodePool(Url address, std::shared_ptr<Tunnel> tunnel);

    [[nodiscard]] std::uint16_t size() const { return static_cast<std::uint16_t>(m_links.size()); }
    [[nodiscard]] Result<PlacedKey> place(std::string_view key, Names names = Names::Plain) const;
    Pool<Link>& links(std::uint16_t node) { return m_links.at(node); }
    [[nodiscard]] const std::deque<OwnTraffic>& ownTraffic() const { return m_ownTraffic; }

    /// Calls `use(link, storedKey)` with a link to the key's node.
    template <class Use>
    auto withKey(std::string_view key, Use use, Call call = Call::Optional) {
        return place(key).and_then([&](const PlacedKey& placed) {
            return links(placed.node).with([&](Link& link) { return use(link, placed.stored); }, call);
        });
    }

    const Url url;
    /// It has refused `me`, as ElastiCache Serverless does.
    std::atomic<bool> lacksDebugCommand = false;

private:
    Hasher m_hasher{url.endpoints, url.distribution};
    Dialer m_dialer;
    std::deque<OwnTraffic> m_ownTraffic;
    std::deque<Pool<Link>> m_links;
};

} // namespace herdlock::memcached
