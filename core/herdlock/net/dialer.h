#pragma once

#include "herdlock/net/socket.h"

#include <mutex>

namespace herdlock {

/// Reaches the nodes of a URL: by way of its address map, and over TLS if it says so. Thread-safe.
class Dialer {
public:
    /// `url` must outlive it. No file is read before the first call.
    explicit Dialer(const Url& url) : m_url(url) {}

    Result<Socket> dial(const Endpoint& node, Instant deadline);

private:
    Result<TlsStarter> tlsStarter(const TlsOptions& options);

    const Url& m_url;
    std::mutex m_mutex;
    TlsStarter m_tls;
    Instant m_prepared;
};

} // namespace herdlock
