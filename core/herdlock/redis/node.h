#pragma once

#include "herdlock/net/dialer.h"
#include "herdlock/net/pool.h"
#include "herdlock/redis/connection.h"

namespace herdlock::redis {

struct Login {
    std::string user{};
    std::string password{};
    std::uint32_t database = 0;
};

/// One Redis process, and our connections to it. Thread-safe.
class Node {
public:
    struct Setup {
        Dialer& dialer;
        Peer& peer;
        Login login;
        Millis timeout;
    };

    Node(Endpoint address, std::uint16_t number, const Setup& setup);

    /// A connection for the caller to keep.
    Result<std::unique_ptr<Connection>> connect() { return pool.take(pool.nextDeadline()); }
    Result<Reply> call(Command command);

    const Endpoint endpoint;
    const std::uint16_t index; ///< Into Inspector::nodes().
    Peer& peer;
    Pool<Connection> pool;
    /// Its last call failed in a way that a failover would explain.
    std::atomic<bool> isSuspect = false;
};

} // namespace herdlock::redis
