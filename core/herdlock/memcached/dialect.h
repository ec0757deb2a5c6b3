#pragma once

#include "herdlock/net/socket.h"

#include <functional>

namespace herdlock::memcached {

/// How a node can be spoken to. Only the first tells TTLs.
enum class Dialect {
    Meta,
    Classic, ///< Text, from before memcached 1.6.
    Proxy,   ///< Text, but it hangs up on all that is not about a key.
    Binary,  ///< As a server with SASL demands.
};

struct Handshake {
    Dialect dialect;
    Socket socket;
};

/// Finds out by asking. That takes further connections where the node hangs up.
Result<Handshake> shakeHands(const std::function<Result<Socket>()>& dial, bool hasLogin);

} // namespace herdlock::memcached
