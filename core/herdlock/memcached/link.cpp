#include "herdlock/memcached/link.h"

namespace herdlock::memcached {
namespace {

/// memcached reads a longer TTL as a timestamp.
constexpr std::chrono::seconds longestRelativeTtl = std::chrono::days(30);
/// A timestamp in 1970. Writing with it is a conditional delete; -1 would fail in the binary protocol.
constexpr time_t alreadyExpired = longestRelativeTtl.count() + 1;
/// The item header, CAS, flags and terminators, which count towards item_size_max.
constexpr std::size_t itemOverhead = 63;

} // namespace

Handle newHandle() {
    Handle client(memcached_create(nullptr));
    if (!client) {
        throw std::bad_alloc();
    }
    return client;
}

Link::Link(Socket socket, Endpoint node, Footprint& footprint)
    : m_meta(std::move(socket), footprint), m_node(std::move(node)) {}

Lookup<Head> Link::get(const std::string& key, std::string_view flags, std::size_t limit) {
    const auto looking = m_meta.footprint().looking();
    return m_meta.send(("mg " + key + " ").append(flags).append("\r\n")).and_then([&] {
        return m_meta.nextItem(limit);
    });
}

Result<void> Link::set(const std::string& key, const Write& write) {
    return prepare(key, write, Need::Write)
        .and_then([&](time_t expiry) {
            const Value& value = write.value;
            return outcomeOf(memcached_set(client(), key.data(), key.size(), value.bytes.data(),
                                           value.bytes.size(), expiry, value.flags));
        })
        .map([](bool) {});
}

Result<bool> Link::add(const std::string& key, const Write& write) {
    // What is added is a lock, which only a comparison can renew or release.
    return prepare(key, write, Need::Compare).and_then([&](time_t expiry) {
        const Value& value = write.value;
        return outcomeOf(memcached_add(client(), key.data(), key.size(), value.bytes.data(), value.bytes.size(),
                                       expiry, value.flags));
    });
}

Result<bool> Link::swap(const std::string& key, std::uint64_t cas, const std::optional<Write>& write) {
    return prepare(key, write, Need::Compare).and_then([&](time_t expiry) -> Result<bool> {
        if (cas == 0) {
            return false; // No item has it, and libmemcached would abort the process.
        }
        const Value nothing;
        const Value& value = write ? write->value : nothing;
        return outcomeOf(memcached_cas(client(), key.data(), key.size(), value.bytes.data(), value.bytes.size(),
                                       expiry, value.flags, cas));
    });
}

Result<bool> Link::remove(const std::string& key) {
    return outcomeOf(memcached_delete(client(), key.data(), key.size(), 0));
}

Result<time_t> Link::prepare(const std::string& key, const std::optional<Write>& write, Need need) {
    if (!m_settings) {
        auto settings = m_meta.stats("settings");
        if (!settings) {
            return failure(settings);
        }
        m_settings = std::move(*settings);
    }
    if (need == Need::Compare && m_settings->text("cas_enabled") == "no") {
        return failure(ErrorCode::Unsupported,
                       socket().peer() + " runs without CAS (memcached -C), so it cannot hold a lock safely.");
    }
    if (!write) {
        return alreadyExpired;
    }
    // Checked here because memcached drops the old value when it refuses a new one.
    const std::size_t size = write->value.bytes.size();
    if (const auto limit = m_settings->number("item_size_max");
        limit && std::cmp_greater(size + key.size() + itemOverhead, *limit)) {
        return failure(ErrorCode::TooBig, "The value is too big: " + std::to_string(size) + " bytes, and " +
                                              socket().peer() + " holds items of at most " +
                                              std::to_string(*limit) + " bytes (memcached -I).");
    }
    const auto ttl = std::chrono::ceil<std::chrono::seconds>(write->ttl.value_or(0ms));
    if (ttl <= longestRelativeTtl) {
        return ttl.count();
    }
    return m_meta.stats().map([&](const Stats& stats) -> time_t {
        // The protocol's timestamps end in 2038.
        return std::min<time_t>(stats.number("time").value_or(0) + ttl.count(),
                                std::numeric_limits<std::int32_t>::max());
    });
}

memcached_st* Link::client() {
    const Instant now = std::chrono::steady_clock::now();
    // libmemcached cannot tell that the server dropped an idle connection, short of failing a write on it.
    if (!m_client || now - m_clientUsed > 900ms) {
        m_client = newHandle();
        memcached_behavior_set(m_client.get(), MEMCACHED_BEHAVIOR_TCP_NODELAY, 1);
        memcached_server_add(m_client.get(), m_node.host.c_str(), m_node.port);
    }
    m_clientUsed = now;
    const auto left =
        static_cast<std::uint64_t>(std::max(std::chrono::ceil<Millis>(socket().deadline() - now), 1ms).count());
    memcached_behavior_set(m_client.get(), MEMCACHED_BEHAVIOR_CONNECT_TIMEOUT, left);
    memcached_behavior_set(m_client.get(), MEMCACHED_BEHAVIOR_POLL_TIMEOUT, left);
    ++m_meta.footprint().commands;
    return m_client.get();
}

Result<bool> Link::outcomeOf(memcached_return_t code) {
    switch (code) {
    case MEMCACHED_SUCCESS:
        return true;
    case MEMCACHED_NOTSTORED:
    case MEMCACHED_DATA_EXISTS:
    case MEMCACHED_NOTFOUND:
        return false;
    case MEMCACHED_TIMEOUT:
        return socket().abandon("did not answer in time");
    case MEMCACHED_SERVER_MEMORY_ALLOCATION_FAILURE:
        socket().close();
        return failure(ErrorCode::ServerFault, socket().peer() + " is out of memory.");
    case MEMCACHED_E2BIG:
    case MEMCACHED_SERVER_ERROR:
        socket().close();
        return failure(ErrorCode::ServerFault,
                       socket().peer() + " refused the write: " + memcached_strerror(nullptr, code) + ".");
    default:
        return socket().abandon(std::string("cannot be reached: ") + memcached_strerror(nullptr, code));
    }
}

} // namespace herdlock::memcached
