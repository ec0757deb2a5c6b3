#pragma once

#include "herdlock/memcached/meta_connection.h"

namespace herdlock::memcached {

/// Lists every item of one node, with its stored name. False if the sink ended it early.
///
/// `patience` bounds each silence of the server, not the whole listing. A listing that does not run to its
/// end closes the connection, which is how memcached is told to stop.
Result<bool> metadump(MetaConnection& connection, Millis patience, const KeySink& sink,
                      const std::stop_token& stop);

} // namespace herdlock::memcached
