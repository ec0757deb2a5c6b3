#include "herdlock/memcached/library_client.h"

namespace herdlock::memcached {

Lookup<Head> LibraryClient::get(const std::string& key, std::size_t limit) {
    memcached_st* client = ready();
    const char* name = key.data();
    const std::size_t length = key.size();
    memcached_return_t code = memcached_mget(client, &name, &length, 1);
    std::optional<Head> found;
    while (code == MEMCACHED_SUCCESS) {
        const std::unique_ptr<memcached_result_st, void (*)(memcached_result_st*)> item(
            memcached_fetch_result(client, nullptr, &code), memcached_result_free);
        if (!item) {
            break;
        }
        const std::string_view bytes(memcached_result_value(item.get()), memcached_result_length(item.get()));
        found = {.facts = {.type = KeyType::String, .size = bytes.size(), .hidesTtl = true},
                 .value = {std::string(bytes.substr(0, limit)), memcached_result_flags(item.get())},
                 .length = bytes.size(),
                 .whole = bytes.size() <= limit,
                 .stamp = memcached_result_cas(item.get())};
    }
    // A fetch that failed can end like a miss, and only the handle knows better.
    const memcached_return_t last = memcached_last_error(client);
    const bool isMiss = code == MEMCACHED_END || code == MEMCACHED_NOTFOUND;
    return outcomeOf(isMiss ? last : code).map([&](bool) {
        m_beside.ownTraffic().noteLookup(found.has_value());
        return std::move(found);
    });
}

Result<Stats> LibraryClient::stats(const std::string& group) {
    Stats stats;
    const auto take = [](const memcached_instance_st*, const char* name, std::size_t nameLength,
                         const char* value, std::size_t valueLength, void* all) {
        static_cast<Stats*>(all)->add({name, nameLength}, {value, valueLength});
        return MEMCACHED_SUCCESS;
    };
    return outcomeOf(memcached_stat_execute(ready(), group.empty() ? nullptr : group.c_str(), take, &stats))
        .and_then([&](bool) -> Result<Stats> {
            // libmemcached reports success even if the server has not answered.
            if (stats.isEmpty() && group.empty()) {
                return m_beside.socket().abandon("did not answer");
            }
            // A hosted service may keep its settings to itself, but it still gives its figures.
            if (stats.isEmpty() && group == "settings") {
                return this->stats({}).map([](const Stats&) { return Stats(); });
            }
            return std::move(stats);
        });
}

Result<bool> LibraryClient::set(const std::string& key, const Value& value, time_t expiry) {
    return outcomeOf(memcached_set(ready(), key.data(), key.size(), value.bytes.data(), value.bytes.size(),
                                   expiry, value.flags));
}

Result<bool> LibraryClient::add(const std::string& key, const Value& value, time_t expiry) {
    return outcomeOf(memcached_add(ready(), key.data(), key.size(), value.bytes.data(), value.bytes.size(),
                                   expiry, value.flags));
}

Result<bool> LibraryClient::swap(const std::string& key, const Value& value, time_t expiry, std::uint64_t cas) {
    if (cas == 0) {
        return false; // No item has it, and libmemcached would abort the process, or write regardless.
    }
    return outcomeOf(memcached_cas(ready(), key.data(), key.size(), value.bytes.data(), value.bytes.size(),
                                   expiry, value.flags, cas));
}

Result<bool> LibraryClient::remove(const std::string& key) {
    return outcomeOf(memcached_delete(ready(), key.data(), key.size(), 0));
}

memcached_st* LibraryClient::ready() {
    const Instant now = Instant::clock::now();
    const Socket& socket = m_beside.socket();
    // libmemcached cannot tell that the server dropped an idle connection, short of failing a write on it.
    // Where it also does the reading, the connection beside it is the idler one, and shows that first.
    if (!m_handle || (m_dialect != Dialect::Binary && now - m_used > 900ms)) {
        m_handle = newHandle();
        memcached_behavior_set(m_handle.get(), MEMCACHED_BEHAVIOR_TCP_NODELAY, 1);
        memcached_behavior_set(m_handle.get(), MEMCACHED_BEHAVIOR_SUPPORT_CAS, 1);
        memcached_behavior_set(m_handle.get(), MEMCACHED_BEHAVIOR_BINARY_PROTOCOL,
                               m_dialect == Dialect::Binary ? 1 : 0);
        if (m_dialect == Dialect::Binary && !m_url.user.empty()) {
            memcached_set_sasl_auth_data(m_handle.get(), m_url.user.c_str(), m_url.password.c_str());
        }
        // By number, because its own look-up of a name has no deadline.
        if (const Endpoint& address = socket.address(); address.port == 0) {
            memcached_server_add_unix_socket(m_handle.get(), address.host.c_str());
        } else {
            memcached_server_add(m_handle.get(), address.host.c_str(), address.port);
        }
    }
    m_used = now;
    const auto left =
        static_cast<std::uint64_t>(std::max(std::chrono::ceil<Millis>(socket.deadline() - now), 1ms).count());
    memcached_behavior_set(m_handle.get(), MEMCACHED_BEHAVIOR_CONNECT_TIMEOUT, left);
    memcached_behavior_set(m_handle.get(), MEMCACHED_BEHAVIOR_POLL_TIMEOUT, left);
    ++m_beside.ownTraffic().commands;
    return m_handle.get();
}

Result<bool> LibraryClient::outcomeOf(memcached_return_t code) {
    Socket& socket = m_beside.socket();
    const auto refused = [&](ErrorCode kind, const std::string& cause) {
        return failure(kind, socket.abandon(cause).value().message);
    };
    switch (code == MEMCACHED_SOME_ERRORS ? memcached_last_error(m_handle.get()) : code) {
    case MEMCACHED_SUCCESS:
        return true;
    case MEMCACHED_NOTSTORED:
    case MEMCACHED_DATA_EXISTS:
    case MEMCACHED_NOTFOUND:
        return false;
    case MEMCACHED_TIMEOUT:
        return socket.abandon("did not answer in time");
    case MEMCACHED_AUTH_FAILURE:
        return refused(ErrorCode::LoginRefused, "refused the user name or password");
    case MEMCACHED_AUTH_PROBLEM:
        return refused(
            ErrorCode::LoginRefused,
            "offers no way to log in (SASL) that this machine has. On Debian, install libsasl2-modules");
    case MEMCACHED_SERVER_MEMORY_ALLOCATION_FAILURE:
    case MEMCACHED_MEMORY_ALLOCATION_FAILURE:
        return refused(ErrorCode::ServerFault, "is out of memory");
    case MEMCACHED_E2BIG:
    case MEMCACHED_SERVER_ERROR:
        return refused(ErrorCode::ServerFault,
                       std::string("refused the request: ") + memcached_strerror(nullptr, code));
    default:
        return socket.abandon(std::string("cannot be reached: ") + memcached_strerror(nullptr, code));
    }
}

} // namespace herdlock::memcached
