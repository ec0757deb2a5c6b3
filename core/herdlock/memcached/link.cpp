#include "herdlock/memcached/link.h"

#include "herdlock/store/text.h"

namespace herdlock::memcached {
namespace {

/// memcached reads a longer TTL as a timestamp.
constexpr std::chrono::seconds longestRelativeTtl = std::chrono::days(30);
/// A timestamp in 1970. Writing with it is a conditional delete; -1 would fail in the binary protocol.
constexpr time_t alreadyExpired = longestRelativeTtl.count() + 1;
/// The item header, CAS, flags and terminators, which count towards item_size_max.
constexpr std::size_t itemOverhead = 63;

} // namespace

Link::Link(Handshake handshake, OwnTraffic& ownTraffic, const Url& url)
    : m_dialect(handshake.dialect),
      m_meta(std::move(handshake.socket), ownTraffic),
      m_library(m_meta, m_dialect, url) {}

Result<Stats> Link::stats(const std::string& group) {
    if (m_dialect == Dialect::Proxy) {
        return m_meta.send("version\r\n")
            .and_then([this] { return m_meta.nextLine(); })
            .map([](std::string_view) { return Stats(); });
    }
    return m_dialect == Dialect::Binary ? m_library.stats(group) : m_meta.stats(group);
}

Lookup<Head> Link::get(const std::string& key, std::string_view flags, std::size_t limit) {
    const auto looking = m_meta.ownTraffic().beginLookups();
    if (m_dialect != Dialect::Meta && m_dialect != Dialect::Binary && !fitsTextProtocol(key)) {
        return failure(ErrorCode::InvalidArgument, socket().peer() + " cannot be asked for the key " +
                                                       quote(key) + ": it has a space or a control character.");
    }
    if (m_dialect != Dialect::Meta) {
        return m_dialect == Dialect::Binary ? m_library.get(key, limit) : m_meta.getClassic(key, limit);
    }
    return m_meta.send(("mg " + metaKey(key) + " ").append(flags).append("\r\n")).and_then([&] {
        return m_meta.nextItem(limit);
    });
}

Result<void> Link::set(const std::string& key, const Write& write) {
    return prepare(key, write, Need::Write)
        .and_then([&](time_t expiry) { return m_library.set(key, write.value, expiry); })
        .map([](bool) {});
}

Result<bool> Link::add(const std::string& key, const Write& write) {
    // What is added is a lock, which only a comparison can renew or release.
    return prepare(key, write, Need::Compare).and_then([&](time_t expiry) {
        return m_library.add(key, write.value, expiry);
    });
}

Result<bool> Link::swap(const std::string& key, std::uint64_t cas, const std::optional<Write>& write) {
    return prepare(key, write, Need::Compare).and_then([&](time_t expiry) {
        if (m_dialect != Dialect::Binary && !fitsTextProtocol(key)) {
            return removeByMeta(key, cas);
        }
        const Value nothing;
        return m_library.swap(key, write ? write->value : nothing, expiry, cas);
    });
}

Result<bool> Link::removeByMeta(const std::string& key, std::uint64_t cas) {
    return m_meta.send("md " + metaKey(key) + " C" + std::to_string(cas) + "\r\n")
        .and_then([this] { return m_meta.nextLine(); })
        .and_then([this](std::string_view line) -> Result<bool> {
            const bool isRemoved = line.starts_with("HD") || line.starts_with("OK");
            return isRemoved || line.starts_with("EX") || line.starts_with("NF") ? Result<bool>(isRemoved)
                                                                                 : m_meta.reject(line);
        });
}

Result<const Stats*> Link::settings() {
    if (!m_settings) {
        auto read = stats("settings");
        if (!read) {
            return failure(read);
        }
        m_settings = std::move(*read);
    }
    return &*m_settings;
}

Result<bool> Link::remove(const std::string& key) {
    return m_library.remove(key);
}

tl::unexpected<Error> Link::withoutCas() {
    return failure(ErrorCode::Unsupported,
                   socket().peer() + " runs without CAS (memcached -C), so it cannot hold a lock safely.");
}

Result<time_t> Link::prepare(const std::string& key, const std::optional<Write>& write, Need need) {
    const auto read = settings();
    if (!read) {
        return failure(read);
    }
    const Stats& set = **read;
    if (need == Need::Compare && set.text("cas_enabled") == "no") {
        return withoutCas();
    }
    if (!write) {
        return alreadyExpired;
    }
    // Checked here because memcached drops the old value when it refuses a new one.
    const std::size_t size = write->value.bytes.size();
    if (const auto limit = set.number("item_size_max");
        limit && std::cmp_greater(size + key.size() + itemOverhead, *limit)) {
        return failure(ErrorCode::TooBig, "The value is too big: " + std::to_string(size) + " bytes, and " +
                                              socket().peer() + " holds items of at most " +
                                              std::to_string(*limit) + " bytes (memcached -I).");
    }
    const auto ttl = std::chrono::ceil<std::chrono::seconds>(write->ttl.value_or(0ms));
    if (ttl <= longestRelativeTtl) {
        return ttl.count();
    }
    return stats().map([&](const Stats& figures) -> time_t {
        // The protocol's timestamps end in 2038.
        return std::min<time_t>(figures.number("time").value_or(std::time(nullptr)) + ttl.count(),
                                std::numeric_limits<std::int32_t>::max());
    });
}

} // namespace herdlock::memcached
