#pragma once

#include "herdlock/memcached/meta_connection.h"

#include <libmemcached/memcached.h>

namespace herdlock::memcached {

struct FreeClient {
    void operator()(memcached_st* client) const { memcached_free(client); }
};
using Client = std::unique_ptr<memcached_st, FreeClient>;

/// A key as libmemcached needs it. PHP picks the node by the key alone, and adds the prefix afterwards.
struct PlacedKey {
    std::string_view routedBy;
    std::string stored;
};

/// One thread's hold on one node: our text connection for reading, and libmemcached for writing.
/// They live and die together, so that a restart seen by the first does not surprise the second.
class Link {
public:
    Link(Socket socket, const memcached_st& prototype, std::atomic<std::uint64_t>& sent);

    Socket& socket() { return m_meta.socket(); }
    MetaConnection& meta() { return m_meta; }

    /// `flags` are those of `mg`.
    Lookup<Head> get(const PlacedKey& key, std::string_view flags, std::size_t limit);
    Result<void> set(const PlacedKey& key, const Write& write);
    Result<bool> add(const PlacedKey& key, const Write& write);
    /// Replaces the item, or removes it if there is no `write`, provided that it still has this CAS.
    Result<bool> swap(const PlacedKey& key, std::uint64_t cas, const std::optional<Write>& write);
    Result<bool> remove(const PlacedKey& key);

private:
    enum class Need { Write, Compare };

    /// Refuses what the node would mishandle, and gives the expiry as the node reads it.
    Result<time_t> prepare(const PlacedKey& key, const std::optional<Write>& write, Need need);
    memcached_st* client();
    Result<bool> outcomeOf(memcached_return_t code);

    MetaConnection m_meta;
    const memcached_st& m_prototype;
    std::atomic<std::uint64_t>& m_sent;
    Client m_client;
    Instant m_clientUsed;
    std::optional<Stats> m_settings;
};

} // namespace herdlock::memcached
