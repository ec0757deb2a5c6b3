#pragma once

#include "herdlock/redis/node.h"

#include <deque>

namespace herdlock::redis {

/// The Sentinels that a URL names. One thread at a time may look for the primary.
class Sentinels {
public:
    /// A brief one ends at the first Sentinel that hangs, and the next search starts after it.
    enum class Search { Thorough, Brief };

    /// `url` and `dialer` must outlive it.
    Sentinels(const Url& url, Dialer& dialer);

    /// Asks one after the other, until one names a primary that `accept` takes.
    Result<Endpoint> findPrimary(const std::function<Result<void>(const Endpoint&)>& accept, Search search);
    /// Says the Sentinel that answered last. A failed primary becomes one of them.
    std::vector<std::string> replicasDown();

private:
    Result<Endpoint> ask(Node& sentinel) const;

    const std::string& m_group;
    Peers m_peers;
    std::deque<Node> m_nodes;
    std::atomic<std::size_t> m_trusted = 0;
};

} // namespace herdlock::redis
