#pragma once

#include "herdlock/store/url.h"

namespace herdlock::bench {

/// Obeys the orders that contenders.py describes, as `herdlock`, `hiredis` or `libmemcached`.
void contend(std::string_view name, const Url& url);

// Each of these prints its figures on one line.

/// The least that a client can do to pass over all keys: SCAN COUNT 1000 in hiredis, or a metadump that is
/// read and thrown away. Prints how many there were.
void barePass(const Url& url);
/// 1,000 threads fetch one cold key. Prints the origin calls.
void crowd(const Url& url);
/// 50 hosts keep reading one key. Prints requests, misses after the first fill, rebuilds and overlaps.
void steady(const Url& url, std::string_view variant, Millis duration);
/// Fetches this many distinct keys. Prints the resident bytes after a tenth and after all, and how
/// many were stored.
void distinct(const Url& url, std::uint64_t keys);

} // namespace herdlock::bench
