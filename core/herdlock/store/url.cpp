#include "herdlock/store/url.h"

#include "herdlock/store/text.h"

#include <algorithm>

namespace herdlock {
namespace {

/// Also encodes those of `/` and `:` that would end this part.
std::string encodedPart(std::string_view bytes, std::string_view ends) {
    std::string text;
    for (const char c : percentEncode(bytes)) {
        if (ends.find(c) != std::string_view::npos) {
            text += c == '/' ? "%2F" : "%3A";
        } else {
            text += c;
        }
    }
    return text;
}

} // namespace

std::string Endpoint::name() const {
    if (port == 0) {
        return host;
    }
    return (host.find(':') == std::string_view::npos ? host : "[" + host + "]") + ":" + std::to_string(port);
}

std::string Bastion::text() const {
    const std::string server = Endpoint{host, port.value_or(22)}.name();
    return (user.empty() ? "" : user + "@") + (port ? server : server.substr(0, server.rfind(':')));
}

std::string Url::text() const {
    const bool socket = endpoints.front().port == 0;
    std::string hosts;
    std::string weights;
    for (const Endpoint& endpoint : endpoints) {
        hosts += "," + (socket ? percentEncode(endpoint.host) : endpoint.name());
        weights += "," + std::to_string(endpoint.weight);
    }
    std::string text = kind == ServerKind::Memcached ? "memcached" : "redis";
    text += std::string(tls ? "s" : "") + (socket ? "+unix" : "") + (hasSentinels() ? "+sentinel" : "");
    text += "://" + (user.empty() ? "" : encodedPart(user, "/:") + ":@") + hosts.substr(1);
    if (hasSentinels()) {
        text += "/" + encodedPart(sentinel.group, "/");
    }

    char separator = '?';
    const auto option = [&](bool wanted, const std::string& setting) {
        text += wanted ? std::exchange(separator, '&') + setting : "";
    };
    const bool hasDatabase = namesDatabase || database != 0;
    text += hasDatabase && !socket ? "/" + std::to_string(database) : "";
    option(hasDatabase && socket, "db=" + std::to_string(database));
    option(distribution != Distribution::Modula, "distribution=" + std::string(nameOf(distribution)));
    option(hasWeights(), "weights=" + weights.substr(1));
    option(!checksPlacement, "placement=unchecked");
    option(!sentinel.user.empty(), "sentinel_user=" + percentEncode(sentinel.user));
    option(!prefix.empty(), "prefix=" + percentEncode(prefix));
    option(timeout != defaultTimeout, "timeout=" + durationText(timeout));
    const TlsOptions secured = tls.value_or(TlsOptions());
    option(!secured.authority.empty(), "cacert=" + percentEncode(secured.authority));
    option(!secured.certificate.empty(), "cert=" + percentEncode(secured.certificate));
    option(!secured.key.empty(), "key=" + percentEncode(secured.key));
    option(!secured.serverName.empty(), "servername=" + secured.serverName);
    option(!secured.verifies, "verify=none");
    std::string map;
    for (const AddressMapping& mapping : addressMap) {
        map += (map.empty() ? "map=" : ",") + mapping.node.name() + "=" + mapping.via.name();
    }
    option(!map.empty(), map);
    option(ssh.has_value(), "ssh=" + ssh.value_or(Bastion()).text());
    return text;
}

Url Url::inDatabase(std::uint32_t number) const {
    Url other = *this;
    other.database = number;
    other.namesDatabase = true;
    return other;
}

Endpoint Url::addressOf(const Endpoint& node) const {
    const auto mapping =
        std::ranges::find(addressMap, node.name(), [](const AddressMapping& each) { return each.node.name(); });
    return mapping == addressMap.end() ? node : mapping->via;
}

bool Url::hasWeights() const {
    return std::ranges::any_of(endpoints, [](const Endpoint& endpoint) { return endpoint.weight != 1; });
}

std::vector<std::string> Url::warnings() const {
    if (hasWeights() && distribution == Distribution::Modula) {
        return {
            "The modula distribution ignores weights, as it does in PHP. If the application uses them, add distribution=ketama."};
    }
    if (!checksPlacement) {
        return {
            "With placement=unchecked, a wrong distribution puts locks on nodes where they exclude nobody."};
    }
    if (tls && !tls->verifies) {
        return {"With verify=none, anyone on the way can pose as the server and read the password."};
    }
    return {};
}

} // namespace herdlock
