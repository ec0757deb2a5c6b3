#pragma once

#include "herdlock/net/socket.h"

#include <mutex>

namespace herdlock {

/// Reaches the nodes of a URL: by way of its address map and its bastion, and over TLS if it says so.
/// Thread-safe.
class Dialer {
public:
    /// `url` must outlive it. No file is read before the first call.
    Dialer(const Url& url, std::shared_ptr<Tunnel> tunnel) : m_url(url), m_tunnel(std::move(tunnel)) {}

    Result<Socket> dial(const Endpoint& node, Instant deadline);

private:
    Result<Socket> open(const Endpoint& node, Instant deadline);
    Result<TlsStarter> tlsStarter(const TlsOptions& options);

    const Url& m_url;
    const std::shared_ptr<Tunnel> m_tunnel; ///< Null without a bastion.
    std::mutex m_mutex;
    TlsStarter m_tls;
    Instant m_prepared;
};

} // namespace herdlock
