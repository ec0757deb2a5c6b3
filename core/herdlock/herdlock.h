#pragma once

#include "herdlock/guard/guard.h"
#include "herdlock/guard/updater.h"

namespace herdlock {

/// Opens a cache by its URL: `redis://[[user]:password@]host[:port][/db]`, `rediss://...` for TLS,
/// `redis+unix:///path`, `redis+sentinel://host[,host]/group` or `memcached://host[:port][,host:port]`, each
/// with an optional
/// `?prefix=app:&timeout=2s`.
///
/// Fails only for a wrong URL: connections are made, and made again, as calls need them. Any number of
/// guards and threads may share a client, but a forked child must open its own.
Result<std::shared_ptr<Client>> connect(std::string_view url);

} // namespace herdlock
