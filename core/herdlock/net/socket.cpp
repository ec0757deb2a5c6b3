#include "herdlock/net/socket.h"

#include "herdlock/net/resolver.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace herdlock {
namespace {

/// While at least this is left, recv() waits by itself. A poll() before it would add 4% to every hit.
constexpr std::chrono::microseconds receiveSlice = 50ms;

} // namespace

Socket::Socket(std::string peer, Instant deadline)
    : m_peer(std::move(peer)), m_deadline(deadline), m_buffer(std::size_t{64} * 1024) {}

Result<Socket> Socket::open(const Endpoint& endpoint, Instant deadline, std::string peer) {
    Socket socket(std::move(peer), deadline);
    socket.m_reachesPort = endpoint.port != 0;
    Result<void> dialled;
    if (endpoint.port == 0) {
        sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
        if (endpoint.host.copy(address.sun_path, sizeof address.sun_path) == sizeof address.sun_path) {
            return socket.abandon(ENAMETOOLONG);
        }
        socket.m_address = endpoint;
        dialled = socket.dial(reinterpret_cast<const sockaddr&>(address), sizeof address);
    } else {
        const auto first = resolve(endpoint, deadline);
        if (!first) {
            return socket.abandon(first.error().message);
        }
        for (const addrinfo* each = first->get(); each != nullptr && !socket.isOpen(); each = each->ai_next) {
            std::array<char, NI_MAXHOST> number{};
            getnameinfo(each->ai_addr, each->ai_addrlen, number.data(), number.size(), nullptr, 0,
                        NI_NUMERICHOST);
            socket.m_address = {number.data(), endpoint.port};
            dialled = socket.dial(*each->ai_addr, each->ai_addrlen);
        }
    }
    return dialled.map([&] { return std::move(socket); });
}

Result<Socket> Socket::open(const Tunnel::Entrance& entrance, Instant deadline, std::string peer) {
    return open(entrance.socket, deadline, std::move(peer)).map([&](Socket socket) {
        socket.m_reachesPort = true;
        socket.m_hangUpCause = entrance.hangUpCause;
        return socket;
    });
}

Result<void> Socket::dial(const sockaddr& address, socklen_t length) {
    m_descriptor = Descriptor(::socket(address.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (!isOpen() || (::connect(m_descriptor.get(), &address, length) != 0 && errno != EINPROGRESS)) {
        return abandon(errno);
    }
    if (auto ready = await(POLLOUT); !ready) {
        return ready;
    }
    int error = 0;
    socklen_t size = sizeof error;
    getsockopt(m_descriptor.get(), SOL_SOCKET, SO_ERROR, &error, &size);
    if (error != 0) {
        return abandon(error);
    }
    const int on = 1;
    setsockopt(m_descriptor.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    const timeval slice{.tv_sec = 0, .tv_usec = receiveSlice.count()};
    if (setsockopt(m_descriptor.get(), SOL_SOCKET, SO_RCVTIMEO, &slice, sizeof slice) != 0 ||
        fcntl(m_descriptor.get(), F_SETFL, 0) != 0) {
        return abandon(errno);
    }
    return {};
}

Result<void> Socket::secure(std::unique_ptr<TlsSession> tls) {
    m_tls = std::move(tls);
    for (;;) {
        const auto done = m_tls->shakeHands();
        if (!done) {
            return abandon(done.error());
        }
        auto going = sendRaw(m_tls->takeOutgoing());
        if (going && *done) {
            return going;
        }
        going = going.and_then([this] { return receiveRaw(); }).map([this](std::string_view bytes) {
            m_tls->takeIn(bytes);
        });
        if (!going) {
            return failure(going.error().code,
                           going.error().message +
                               (m_reachesPort ? " If that port is not for TLS, use redis://." : ""));
        }
    }
}

Result<void> Socket::send(std::string_view bytes) {
    if (!m_tls) {
        return sendRaw(bytes);
    }
    // In pieces, so that a large value is not held twice.
    for (constexpr std::size_t piece = std::size_t{256} * 1024; !bytes.empty();
         bytes.remove_prefix(std::min(piece, bytes.size()))) {
        if (const auto encrypted = m_tls->encrypt(bytes.substr(0, piece)); !encrypted) {
            return abandon(encrypted.error());
        }
        if (auto sent = sendRaw(m_tls->takeOutgoing()); !sent) {
            return sent;
        }
    }
    return {};
}

Result<std::string_view> Socket::receive() {
    for (;;) {
        auto received = receiveRaw();
        if (!received || !m_tls) {
            return received;
        }
        m_tls->takeIn(*received);
        if (auto plain = m_tls->decrypt(); !plain || !plain->empty()) {
            return plain ? plain : abandon(plain.error());
        }
    }
}

Result<void> Socket::sendRaw(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t sent =
            ::send(m_descriptor.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(sent));
        } else if (errno != EAGAIN && errno != EINTR) {
            return abandonSending(errno);
        } else if (auto ready = await(POLLOUT); !ready) {
            return ready;
        }
    }
    return {};
}

Result<std::string_view> Socket::receiveRaw() {
    for (;;) {
        const bool hasTime = m_deadline - Instant::clock::now() >= receiveSlice;
        if (auto ready = hasTime ? Result<void>() : await(POLLIN); !ready) {
            return failure(ready);
        }
        const ssize_t received =
            ::recv(m_descriptor.get(), m_buffer.data(), m_buffer.size(), hasTime ? 0 : MSG_DONTWAIT);
        if (received > 0) {
            m_hangUpCause = nullptr;
            return std::string_view(m_buffer.data(), static_cast<std::size_t>(received));
        }
        if (received == 0) {
            return hungUp("closed the connection");
        }
        if (errno != EAGAIN && errno != EINTR) {
            return abandon(errno);
        }
    }
}

Result<void> Socket::await(short event) {
    for (;;) {
        const auto left = std::chrono::ceil<Millis>(m_deadline - std::chrono::steady_clock::now());
        if (left <= 0ms) {
            return abandon("did not answer in time");
        }
        pollfd watched{.fd = m_descriptor.get(), .events = event, .revents = 0};
        const int ready = ::poll(&watched, 1, static_cast<int>(left.count()));
        if (ready > 0) {
            return {};
        }
        if (ready < 0 && errno != EINTR) {
            return abandon(errno);
        }
    }
}

bool Socket::isQuiet() const {
    pollfd watched{.fd = m_descriptor.get(), .events = POLLIN, .revents = 0};
    return isOpen() && ::poll(&watched, 1, 0) == 0;
}

tl::unexpected<Error> Socket::abandon(const std::string& cause) {
    close();
    return failure(ErrorCode::Unreachable, m_peer + " " + cause + ".");
}

tl::unexpected<Error> Socket::hungUp(const std::string& cause) {
    const auto known = m_hangUpCause ? m_hangUpCause() : std::nullopt;
    m_reachesPort &= !known;
    return abandon(known.value_or(cause));
}

// Under TLS 1.3 a server refuses a client's certificate only after the handshake, and may hang up before we
// write.
tl::unexpected<Error> Socket::abandonSending(int systemError) {
    const ssize_t received =
        m_tls ? ::recv(m_descriptor.get(), m_buffer.data(), m_buffer.size(), MSG_DONTWAIT) : 0;
    if (received > 0) {
        m_tls->takeIn({m_buffer.data(), static_cast<std::size_t>(received)});
        if (const auto said = m_tls->decrypt(); !said) {
            return abandon(said.error());
        }
    }
    return abandon(systemError);
}

tl::unexpected<Error> Socket::abandon(const Error& ofTls) {
    return failure(ofTls.code, abandon(ofTls.message).value().message);
}

tl::unexpected<Error> Socket::abandon(int systemError) {
    return hungUp("cannot be reached: " + std::generic_category().message(systemError));
}

} // namespace herdlock
