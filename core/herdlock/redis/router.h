#pragma once

#include "herdlock/redis/cluster.h"
#include "herdlock/redis/sentinels.h"
#include "herdlock/redis/shape.h"

namespace herdlock::redis {

/// Which node holds which keys, at one moment.
struct Layout {
    /// In the order of their first slots.
    [[nodiscard]] std::vector<Node*> primaries() const;

    Shape shape = Shape::Opaque;
    /// One for each slot of a cluster, null where none is known. Otherwise one for all keys.
    std::vector<Node*> owners{};
    std::map<std::string, Node*> byId{};
    std::optional<Error> gap{}; ///< Why a cluster may have more nodes than these.
};

/// Finds the node for a key: the one server of a URL, the primary that Sentinels name, or a slot's owner in a
/// cluster. Nodes keep their place for as long as it lives. Thread-safe.
class Router {
public:
    using SharedLayout = std::shared_ptr<const Layout>;

    /// `url` must outlive it. Contacts no server.
    Router(const Url& url, std::shared_ptr<Peers> peers, std::shared_ptr<Tunnel> tunnel);

    /// Asks only if it never has, or the answer is over a second old and may have changed. If no new one is
    /// to be had, the old one stands.
    Result<SharedLayout> layout();
    /// Asks now, `first` before the others.
    Result<SharedLayout> refresh(Node* first = nullptr);
    /// By what is known. A wrong guess is put right by a redirect.
    Result<Node*> ownerOf(std::string_view name);
    /// Before a write. An old primary takes writes for some seconds after its Sentinels have replaced it.
    void confirmPrimary();
    Result<Node*> follow(const Redirect& redirect, const Node& teller);
    /// Whether another node could take over from one that fails.
    [[nodiscard]] bool canFailOver();

    Result<Node*> nodeAt(const Endpoint& endpoint);
    /// All that were ever met, by their index.
    [[nodiscard]] std::vector<Node*> nodes();
    /// What leaves the cache working, but with less to fall back on.
    std::vector<std::string> weaknesses();

private:
    /// Unless it was done since `recently`, or is being done.
    void refreshIfOlder(Instant recently);
    [[nodiscard]] bool isDue(Instant recently) const;
    /// With m_asking held.
    Result<SharedLayout> discover(Node* first);
    Result<Layout> askSentinels(Sentinels& sentinels);
    Result<Layout> askSeed();
    Result<Layout> askCluster(Node* first);
    Result<Layout> layoutOf(const std::vector<SlotRange>& ranges);
    [[nodiscard]] SharedLayout known();

    const Url& m_url;
    const std::shared_ptr<Peers> m_peers;
    Dialer m_dialer;

    std::mutex m_asking;
    std::optional<Sentinels> m_sentinels;
    std::atomic<Instant> m_asked{};
    std::atomic<bool> m_hasFailed = false;
    Result<SharedLayout> m_answer; ///< The last, for those who waited for it.

    std::mutex m_mutex;
    std::deque<Node> m_nodes;
    SharedLayout m_layout;
    std::vector<Node*> m_owners; ///< The layout's, and what redirects have told since.
};

} // namespace herdlock::redis
