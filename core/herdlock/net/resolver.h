#pragma once

#include "herdlock/store/clock.h"
#include "herdlock/store/url.h"

#include <netdb.h>

namespace herdlock {

/// An error's message continues the server's name.
Result<std::shared_ptr<const addrinfo>> resolve(const Endpoint& endpoint, Instant deadline);

} // namespace herdlock
