#pragma once

#include "herdlock/net/tunnel.h"
#include "herdlock/store/inspector.h"

namespace herdlock {

/// The two faces of one connection. The only place that knows which backends exist.
struct Backend {
    /// Contacts no server: connections are made, and made again, as calls need them. A URL with a bastion needs
    /// a `tunnel`.
    static Result<Backend> open(const Url& url, const std::shared_ptr<Tunnel>& tunnel = nullptr);

    std::shared_ptr<Store> store;
    std::shared_ptr<Inspector> inspector;
    /// Opens another database of the same server. Null where there is only one.
    std::function<Backend(std::uint32_t database)> inDatabase{};
};

} // namespace herdlock
