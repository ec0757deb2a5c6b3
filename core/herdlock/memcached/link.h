#pragma once

#include "herdlock/memcached/meta_connection.h"

#include <libmemcached/memcached.h>

namespace herdlock::memcached {

struct FreeHandle {
    void operator()(memcached_st* client) const { memcached_free(client); }
};
using Handle = std::unique_ptr<memcached_st, FreeHandle>;
Handle newHandle();

/// One thread's hold on one node: our text connection for reading, and libmemcached for writing.
/// They live and die together, so that a restart seen by the first does not surprise the second.
/// Keys are as stored: checked, and with their prefix.
class Link {
public:
    Link(Socket socket, Endpoint node, Footprint& footprint);

    Socket& socket() { return m_meta.socket(); }
    MetaConnection& meta() { return m_meta; }

    /// `flags` are those of `mg`.
    Lookup<Head> get(const std::string& key, std::string_view flags, std::size_t limit);
    Result<void> set(const std::string& key, const Write& write);
    Result<bool> add(const std::string& key, const Write& write);
    /// Replaces the item, or removes it if there is no `write`, provided that it still has this CAS.
    Result<bool> swap(const std::string& key, std::uint64_t cas, const std::optional<Write>& write);
    Result<bool> remove(const std::string& key);

private:
    enum class Need { Write, Compare };

    /// Refuses what the node would mishandle, and gives the expiry as the node reads it.
    Result<time_t> prepare(const std::string& key, const std::optional<Write>& write, Need need);
    memcached_st* client();
    Result<bool> outcomeOf(memcached_return_t code);

    MetaConnection m_meta;
    Endpoint m_node;
    Handle m_client;
    Instant m_clientUsed;
    std::optional<Stats> m_settings;
};

} // namespace herdlock::memcached
