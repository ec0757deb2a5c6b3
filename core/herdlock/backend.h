#pragma once

#include "herdlock/store/inspector.h"
#include "herdlock/store/url.h"

namespace herdlock {

/// The two faces of one connection. The only place that knows which backends exist.
struct Backend {
    /// Contacts no server: connections are made, and made again, as calls need them.
    static Result<Backend> open(const Url& url);

    std::shared_ptr<Store> store;
    std::shared_ptr<Inspector> inspector;
    /// Opens another database of the same server. Null where there is only one.
    std::function<Backend(std::uint32_t database)> inDatabase{};
};

} // namespace herdlock
