#pragma once

#include "herdlock/store/clock.h"
#include "herdlock/store/url.h"

#include <functional>

namespace herdlock {

/// Tells why a connection was closed before its first byte, if that is known. The text continues the server's
/// name.
using HangUpCause = std::function<std::optional<std::string>()>;

/// Leads to the nodes behind a bastion. The library has none of its own, because it starts no process.
/// Thread-safe.
class Tunnel {
public:
    struct Entrance {
        Endpoint socket; ///< A Unix socket on this machine. It accepts even if the node then does not.
        HangUpCause hangUpCause;
    };

    virtual ~Tunnel() = default;

    /// The very first login to the bastion may outlast `deadline`.
    virtual Result<Entrance> entranceTo(const Endpoint& node, Instant deadline) = 0;
};

} // namespace herdlock
