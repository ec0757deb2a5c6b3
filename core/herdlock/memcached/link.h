#pragma once

#include "herdlock/memcached/library_client.h"

namespace herdlock::memcached {

/// One thread's hold on one node: our text connection for the meta commands, and libmemcached for the rest.
/// They live and die together, so that a restart seen by the first does not surprise the second.
/// Keys are as stored: checked, and with their prefix.
class Link {
public:
    Link(Handshake handshake, OwnTraffic& ownTraffic, const Url& url);
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;

    Socket& socket() { return m_meta.socket(); }
    MetaConnection& meta() { return m_meta; }
    [[nodiscard]] Dialect dialect() const { return m_dialect; }

    /// Empty behind a proxy.
    Result<Stats> stats(const std::string& group = {});
    /// Read once. Valid while this link lives.
    Result<const Stats*> settings();
    /// `flags` are those of `mg`.
    Lookup<Head> get(const std::string& key, std::string_view flags, std::size_t limit);
    Result<void> set(const std::string& key, const Write& write);
    Result<bool> add(const std::string& key, const Write& write);
    /// Replaces the item, or removes it if there is no `write`, provided that it still has this CAS.
    /// A key that does not fit the text protocol must only be removed.
    Result<bool> swap(const std::string& key, std::uint64_t cas, const std::optional<Write>& write);
    Result<bool> remove(const std::string& key);
    [[nodiscard]] tl::unexpected<Error> withoutCas();

private:
    enum class Need { Write, Compare };

    Result<bool> removeByMeta(const std::string& key, std::uint64_t cas);
    /// Refuses what the node would mishandle, and gives the expiry as the node reads it.
    Result<time_t> prepare(const std::string& key, const std::optional<Write>& write, Need need);

    Dialect m_dialect;
    MetaConnection m_meta;
    LibraryClient m_library;
    std::optional<Stats> m_settings;
};

} // namespace herdlock::memcached
