#include "training/servers/loopback.h"

#include "herdlock/net/socket.h"

#include <netinet/in.h>
#include <sys/socket.h>

namespace herdlock::ops {

std::uint16_t bindToLoopback(const Descriptor& socket) {
    sockaddr_in address{
        .sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
    socklen_t length = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    return bind(socket.get(), generic, length) == 0 && getsockname(socket.get(), generic, &length) == 0
               ? ntohs(address.sin_port)
               : 0;
}

// A port that is only found free may go to another program before our server binds it, and that program
// would then be taken for ours. The side of a connection that hangs up first keeps its port in TIME_WAIT.
std::uint16_t reservePort() {
    const Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    const std::uint16_t port = bindToLoopback(listener);
    listen(listener.get(), 1);
    if (const auto caller = Socket::open({"127.0.0.1", port}, Instant::clock::now() + 10s)) {
        Descriptor(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)).close();
    }
    // A child that another thread is starting holds a copy, which would go on listening.
    shutdown(listener.get(), SHUT_RDWR);
    return port;
}

} // namespace herdlock::ops
