#include "herdlock/net/dialer.h"

namespace herdlock {

Result<Socket> Dialer::dial(const Endpoint& node, Instant deadline) {
    const auto starter = m_url.tls ? tlsStarter(*m_url.tls) : TlsStarter();
    if (!starter) {
        return failure(starter);
    }
    auto socket = open(node, deadline);
    if (!socket || !*starter) {
        return socket;
    }
    const std::string name = m_url.tls.value_or(TlsOptions()).serverName;
    if (const auto secured = socket->secure((*starter)(name.empty() ? node.host : name)); !secured) {
        return failure(secured);
    }
    return socket;
}

Result<Socket> Dialer::open(const Endpoint& node, Instant deadline) {
    const Endpoint address = m_url.addressOf(node);
    const std::string peer = address == node ? node.name() : node.name() + " (via " + address.name() + ")";
    if (!m_url.ssh) {
        return Socket::open(address, deadline, peer);
    }
    return m_tunnel->entranceTo(address, deadline).and_then([&](const Tunnel::Entrance& entrance) {
        // The login to the bastion is not the node's time.
        return Socket::open(entrance, std::max(deadline, Instant::clock::now() + m_url.timeout),
                            peer + " (behind " + m_url.ssh->host + ")");
    });
}

Result<TlsStarter> Dialer::tlsStarter(const TlsOptions& options) {
    const std::scoped_lock lock(m_mutex);
    // The files are read again now and then, because certificates are renewed under a running program.
    if (const Instant now = Instant::clock::now(); !m_tls || now - m_prepared > 1min) {
        auto prepared = prepareTls(options);
        if (!prepared && !m_tls) {
            return prepared;
        }
        m_tls = prepared.value_or(m_tls);
        m_prepared = now;
    }
    return m_tls;
}

} // namespace herdlock
