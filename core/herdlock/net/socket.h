#pragma once

#include "herdlock/net/descriptor.h"
#include "herdlock/net/tls.h"
#include "herdlock/net/tunnel.h"

#include <span>

struct sockaddr;

namespace herdlock {

/// A stream to one server, on which every wait ends at a deadline. It closes itself on any failure, so
/// that a late reply is never taken for the answer to a later request. Raises no SIGPIPE.
class Socket {
public:
    static Result<Socket> open(const Endpoint& endpoint, Instant deadline) {
        return open(endpoint, deadline, endpoint.name());
    }
    /// `peer` is what messages call the server.
    static Result<Socket> open(const Endpoint& endpoint, Instant deadline, std::string peer);
    static Result<Socket> open(const Tunnel::Entrance& entrance, Instant deadline, std::string peer);

    /// Shakes hands. From then on all goes through `tls`.
    Result<void> secure(std::unique_ptr<TlsSession> tls);

    void setDeadline(Instant deadline) { m_deadline = deadline; }
    [[nodiscard]] Instant deadline() const { return m_deadline; }
    [[nodiscard]] const std::string& peer() const { return m_peer; }
    /// What was dialled: a number, or the path of a Unix socket.
    [[nodiscard]] const Endpoint& address() const { return m_address; }
    /// Whether its other end is a port, which may or may not be for TLS.
    [[nodiscard]] bool reachesPort() const { return m_reachesPort; }
    /// To wait for, along with something else.
    [[nodiscard]] int descriptor() const { return m_descriptor.get(); }

    Result<void> send(std::string_view bytes);
    /// At least one byte. Valid until the next call.
    Result<std::string_view> receive();

    [[nodiscard]] bool isOpen() const { return m_descriptor.isOpen(); }
    [[nodiscard]] bool isSecure() const { return m_tls != nullptr; }
    /// False if the server hung up or spoke while nothing was asked of it.
    [[nodiscard]] bool isQuiet() const;
    void close() { m_descriptor.close(); }
    /// Closes the socket, and makes an error of `cause`, which continues the server's name.
    tl::unexpected<Error> abandon(const std::string& cause);

private:
    Socket(std::string peer, Instant deadline);

    Result<void> dial(const sockaddr& address, socklen_t length);
    Result<void> sendRaw(std::string_view bytes);
    Result<std::string_view> receiveRaw();
    Result<void> await(short event);
    /// As abandon(), unless the tunnel knows better.
    tl::unexpected<Error> hungUp(const std::string& cause);
    tl::unexpected<Error> abandonSending(int systemError);
    tl::unexpected<Error> abandon(const Error& ofTls);
    tl::unexpected<Error> abandon(int systemError);

    Descriptor m_descriptor;
    std::string m_peer;
    Endpoint m_address;
    bool m_reachesPort = false;
    HangUpCause m_hangUpCause; ///< In a tunnel, until the server has spoken.
    Instant m_deadline;
    std::vector<char> m_buffer;
    std::unique_ptr<TlsSession> m_tls;
};

} // namespace herdlock
