#pragma once

#include "herdlock/memcached/dialect.h"
#include "herdlock/memcached/handle.h"
#include "herdlock/memcached/meta_connection.h"

namespace herdlock::memcached {

/// libmemcached's own connection to the node of `beside`, whose deadline it keeps and whose fate it shares.
class LibraryClient {
public:
    /// Both references must outlive it.
    LibraryClient(MetaConnection& beside, Dialect dialect, const Url& url)
        : m_beside(beside), m_dialect(dialect), m_url(url) {}

    /// For the binary protocol. It cannot fetch less than the whole value.
    Lookup<Head> get(const std::string& key, std::size_t limit);
    Result<Stats> stats(const std::string& group);

    Result<bool> set(const std::string& key, const Value& value, time_t expiry);
    Result<bool> add(const std::string& key, const Value& value, time_t expiry);
    Result<bool> swap(const std::string& key, const Value& value, time_t expiry, std::uint64_t cas);
    Result<bool> remove(const std::string& key);

private:
    memcached_st* ready();
    Result<bool> outcomeOf(memcached_return_t code);

    MetaConnection& m_beside;
    Dialect m_dialect;
    const Url& m_url;
    Handle m_handle;
    Instant m_used;
};

} // namespace herdlock::memcached
