#include "herdlock/store/text.h"
#include "herdlock/store/url.h"

#include <algorithm>
#include <array>
#include <locale>

namespace herdlock {
namespace {

constexpr std::size_t longestUrl = 16384;
constexpr auto nowhere = std::string_view::npos;
constexpr std::array<std::string_view, 3> distributionNames{"modula", "consistent", "ketama"};

/// Cuts `text` at `position`, and returns what followed the character there.
std::string_view cutAt(std::string_view& text, std::size_t position) {
    const std::string_view tail = position == nowhere ? std::string_view() : text.substr(position + 1);
    text = text.substr(0, position);
    return tail;
}

class UrlParser {
public:
    Result<Url> parse(std::string_view text) {
        const std::size_t schemeEnd = text.find("://");
        const std::string scheme = schemeEnd == nowhere ? "" : lowerCase(text.substr(0, schemeEnd));
        if (scheme == "memcacheds" || scheme == "memcached+tls" || scheme == "memcached+ssl") {
            return withoutMemcachedTls();
        }
        m_hasSentinels = scheme == "redis+sentinel" || scheme == "rediss+sentinel";
        const bool isSocket = scheme == "redis+unix" || scheme == "memcached+unix";
        if (scheme != "redis" && scheme != "rediss" && scheme != "memcached" && !isSocket && !m_hasSentinels) {
            return wrong(
                "it must start with redis://, rediss://, redis+sentinel://, redis+unix://, memcached:// or memcached+unix://");
        }
        if (scheme.starts_with("rediss")) {
            m_url.tls.emplace();
        }
        m_url.kind = scheme.starts_with("memcached") ? ServerKind::Memcached : ServerKind::Redis;

        std::string_view authority = text.substr(schemeEnd + 3);
        const std::string_view query = cutAt(authority, authority.find('?'));
        const std::string_view path = cutAt(authority, authority.find('/'));
        m_mayEchoPassword =
            path.find('@') != nowhere || std::ranges::any_of(split(query, '&'), [](auto option) {
                return option.find('@') != nowhere && !option.starts_with("ssh=");
            });
        const std::string_view hosts = takeLogin(authority);
        return (isSocket ? readSocket(hosts, path) : readHosts(hosts, path))
            .and_then([&] { return readQuery(query); })
            .and_then([&] { return checkWhole(); })
            .map([&] { return m_url; });
    }

private:
    static tl::unexpected<Error> wrong(const std::string& cause) {
        return failure(ErrorCode::InvalidArgument, "The URL is wrong: " + cause + ".");
    }

    static tl::unexpected<Error> withoutMemcachedTls() {
        return failure(
            ErrorCode::InvalidArgument,
            "libmemcached has no TLS. Run a tunnel such as stunnel for each node, and add map=NODE:PORT=127.0.0.1:PORT to a memcached:// URL.");
    }

    [[nodiscard]] Result<void> checkWhole() const {
        if (m_url.kind == ServerKind::Memcached && m_url.user.empty() && !m_url.password.empty()) {
            return wrong("memcached needs a user with its password, as in memcached://user:password@host");
        }
        if (m_url.tls && m_url.tls->certificate.empty() && !m_url.tls->key.empty()) {
            return wrong("key needs cert, the certificate that goes with it");
        }
        for (const AddressMapping& mapping : m_url.addressMap) {
            const auto isIt = [&](const Endpoint& node) { return node.name() == mapping.node.name(); };
            // Redis may name more nodes by itself.
            if (m_url.kind == ServerKind::Memcached && std::ranges::none_of(m_url.endpoints, isIt)) {
                return wrongPart(mapping.node.name(), "is in the map, but is not spelled as any of the hosts");
            }
            if (std::ranges::count(m_url.addressMap, mapping.node, &AddressMapping::node) > 1) {
                return wrongPart(mapping.node.name(), "is in the map twice");
            }
        }
        return {};
    }

    [[nodiscard]] tl::unexpected<Error> wrongPart(std::string_view part, const std::string& cause) const {
        if (m_mayEchoPassword) {
            return wrong("in a password, write / as %2F, ? as %3F and & as %26");
        }
        return wrong(quote(part) + " " + cause);
    }

    std::string_view takeLogin(std::string_view authority) {
        const std::size_t at = authority.rfind('@');
        if (at == nowhere) {
            return authority;
        }
        const std::string_view hosts = cutAt(authority, at);
        // As in redis-cli, a login without a colon is a password.
        const std::size_t colon = authority.find(':');
        m_url.password = percentDecode(colon == nowhere ? authority : authority.substr(colon + 1));
        m_url.user = colon == nowhere ? "" : percentDecode(authority.substr(0, colon));
        return hosts;
    }

    Result<void> readSocket(std::string_view hosts, std::string_view path) {
        if (!hosts.empty() || path.empty()) {
            return wrong("a socket needs an absolute path, as in redis+unix:///run/redis.sock");
        }
        m_url.endpoints.push_back({.host = "/" + percentDecode(path)});
        return {};
    }

    Result<void> readHosts(std::string_view hosts, std::string_view path) {
        for (const std::string_view host : split(hosts, ',')) {
            const auto read = readHost(trimmed(host), m_hasSentinels ? 26379 : usualPort());
            if (!read) {
                return failure(read);
            }
            m_url.endpoints.push_back(*read);
        }
        if (m_hasSentinels) {
            std::string_view group = path;
            path = cutAt(group, group.find('/'));
            m_url.sentinel.group = percentDecode(group);
            // With & typed for ?, a password would become part of the name.
            if (group.empty() || group.find_first_of("&=@") != nowhere) {
                return wrong(
                    "it needs the name of the group, as in redis+sentinel://host/mymaster?prefix=app:");
            }
        } else if (m_url.kind == ServerKind::Redis && m_url.endpoints.size() > 1) {
            return wrong("redis:// takes one host. Any node of a cluster leads to the others");
        }
        return path.empty() ? Result<void>() : readDatabase(path);
    }

    [[nodiscard]] std::uint16_t usualPort() const { return m_url.kind == ServerKind::Redis ? 6379 : 11211; }

    static Result<Endpoint> readHost(std::string_view host, std::optional<std::uint16_t> port) {
        if (const std::size_t colon = host.rfind(':'); colon != nowhere && !host.ends_with(']')) {
            port = parseNumber<std::uint16_t>(cutAt(host, colon));
        }
        if (port.value_or(0) == 0) {
            // Never echoed: with the @ forgotten, a password stands where the port should be.
            return wrong(
                "the port must be a number from 1 to 65535, and a password must be followed by @ and the host");
        }
        const bool bracketed = host.starts_with('[') && host.ends_with(']');
        host = bracketed ? host.substr(1, host.size() - 2) : host;
        if (host.empty()) {
            return wrong("it names no host");
        }
        if (percentEncode(host) != host || (!bracketed && host.find(':') != nowhere)) {
            return wrong(
                "the host may hold only letters, digits, dots and dashes, or an IPv6 address in brackets");
        }
        return Endpoint{.host = std::string(host), .port = port.value_or(0)};
    }

    Result<void> readDatabase(std::string_view text) {
        const auto number = parseNumber<std::uint32_t>(text);
        if (m_url.kind == ServerKind::Memcached) {
            return wrongPart(text, "cannot be used: memcached has no databases");
        }
        if (!number) {
            return wrongPart(text, "is not a database number");
        }
        if (m_url.namesDatabase && m_url.database != *number) {
            return wrong("it names two databases");
        }
        m_url = m_url.inDatabase(*number);
        return {};
    }

    Result<void> readQuery(std::string_view query) {
        for (std::string_view name : split(query, '&')) {
            const std::string value = percentDecode(cutAt(name, name.find('=')));
            if (auto read = name.empty() ? Result<void>() : readOption(lowerCase(name), value); !read) {
                return read;
            }
        }
        return {};
    }

    Result<void> readOption(const std::string& name, const std::string& value) {
        const bool pool = m_url.kind == ServerKind::Memcached;
        if (name == "prefix") {
            m_url.prefix = value;
        } else if (name == "timeout") {
            m_url.timeout = parseDuration(value).value_or(0ms);
            if (m_url.timeout == 0ms || m_url.timeout > 1h) {
                return wrongPart(value, "is not a timeout from 1ms to 1h");
            }
        } else if (name == "db") {
            return readDatabase(value);
        } else if (name == "map") {
            return readMap(value);
        } else if (name == "ssh") {
            return readBastion(value);
        } else if (name == "cacert" || name == "cert" || name == "key" || name == "verify" ||
                   name == "servername") {
            return pool ? withoutMemcachedTls() : readTls(name, value);
        } else if (m_hasSentinels && name == "sentinel_user") {
            m_url.sentinel.user = value;
        } else if (m_hasSentinels && name == "sentinel_password") {
            m_url.sentinel.password = value;
            m_mayEchoPassword = true;
        } else if (pool) {
            return readPoolOption(name, value);
        } else {
            return wrongPart(
                name,
                std::string(
                    "is not an option: use prefix, timeout, ssh, map, db, cacert, cert, key, servername") +
                    (m_hasSentinels ? ", verify, sentinel_user or sentinel_password" : " or verify"));
        }
        return {};
    }

    Result<void> readPoolOption(const std::string& name, const std::string& value) {
        if (name == "distribution") {
            const auto* found = std::ranges::find(distributionNames, lowerCase(value));
            if (found == distributionNames.end()) {
                return wrongPart(value, "is not a distribution: use modula, consistent or ketama");
            }
            m_url.distribution = static_cast<Distribution>(found - distributionNames.begin());
        } else if (name == "weights") {
            return readWeights(value);
        } else if (name == "placement") {
            m_url.checksPlacement = lowerCase(value) != "unchecked";
            if (m_url.checksPlacement && lowerCase(value) != "checked") {
                return wrongPart(value, "is not a placement: use checked or unchecked");
            }
        } else {
            return wrongPart(
                name, "is not an option: use prefix, timeout, ssh, map, distribution, weights or placement");
        }
        return {};
    }

    Result<void> readMap(std::string_view list) {
        for (std::string_view node : split(list, ',')) {
            const std::string_view via = cutAt(node, node.find('='));
            if (via.empty()) {
                return wrong("map needs pairs, as in map=cache1:11211=127.0.0.1:21211");
            }
            const auto from = readHost(trimmed(node), usualPort());
            const auto to = from.and_then([&](const Endpoint&) { return readHost(trimmed(via), usualPort()); });
            if (!to) {
                return failure(to);
            }
            m_url.addressMap.push_back({*from, *to});
        }
        return {};
    }

    /// Each part reaches ssh as an argument, and the user's configuration may put it into a shell command.
    Result<void> readBastion(std::string_view text) {
        const auto isName = [](std::string_view name, std::string_view others) {
            return !name.empty() && !name.starts_with('-') && std::ranges::all_of(name, [&](char c) {
                return std::isalnum(c, std::locale::classic()) || others.find(c) != nowhere;
            });
        };
        const std::size_t at = text.rfind('@');
        const std::string_view user = at == nowhere ? "" : text.substr(0, at);
        const std::string_view place = at == nowhere ? text : text.substr(at + 1);
        const auto server = readHost(place, 22);
        if (!server || !isName(server->host, "-._:") || (at != nowhere && !isName(user, "-._@")) || m_url.ssh) {
            return wrong(
                "ssh needs one [user@]host[:port], without a password. Put jump hosts and keys into your SSH configuration");
        }
        const bool namesPort = !place.ends_with(']') && place.find(':') != nowhere;
        m_url.ssh = {std::string(user), server->host, namesPort ? std::optional(server->port) : std::nullopt};
        return {};
    }

    Result<void> readTls(const std::string& name, const std::string& value) {
        if (!m_url.tls) {
            return wrong(name + " is for TLS, which needs rediss://");
        }
        TlsOptions& tls = *m_url.tls;
        if (name == "verify") {
            tls.verifies = lowerCase(value) != "none";
            return !tls.verifies || lowerCase(value) == "full"
                       ? Result<void>()
                       : wrongPart(value, "is not a way to verify: use full or none");
        }
        if (name == "servername") {
            return readHost(value, usualPort()).map([&](const Endpoint& named) {
                tls.serverName = named.host;
            });
        }
        // A key that is pasted in would be shown and stored with the URL.
        if (value.empty() || value.find("-----BEGIN") != nowhere) {
            return wrong(name + " needs the path of a file");
        }
        if (name == "cacert") {
            tls.authority = value;
        } else {
            (name == "cert" ? tls.certificate : tls.key) = value;
        }
        return {};
    }

    Result<void> readWeights(std::string_view list) {
        const auto weights = split(list, ',');
        if (weights.size() != m_url.endpoints.size()) {
            return wrongPart(list, "must give one weight for each host");
        }
        for (std::size_t i = 0; i < weights.size(); ++i) {
            m_url.endpoints[i].weight = parseNumber<std::uint16_t>(trimmed(weights[i])).value_or(0);
            if (m_url.endpoints[i].weight == 0) {
                return wrongPart(weights[i], "is not a weight from 1 to 65535");
            }
        }
        return {};
    }

    Url m_url;
    bool m_hasSentinels = false;
    /// An unescaped / or ? ends the login early, and scatters the password over the later parts.
    bool m_mayEchoPassword = false;
};

} // namespace

std::string_view nameOf(Distribution distribution) {
    return distributionNames.at(static_cast<std::size_t>(distribution));
}

Result<Url> Url::parse(std::string_view text) {
    if (text.size() > longestUrl) {
        return failure(ErrorCode::InvalidArgument,
                       "The URL is longer than " + std::to_string(longestUrl) + " bytes.");
    }
    return UrlParser().parse(trimmed(text));
}

} // namespace herdlock
