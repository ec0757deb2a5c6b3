#include "herdlock/memcached/discovery.h"

#include "herdlock/store/text.h"

namespace herdlock::memcached {

// The reply is a CONFIG line, a version, a line of host|address|port, an empty line and END.
Result<std::vector<Endpoint>> discoverNodes(Link& link) {
    constexpr int mostLines = 8;
    std::vector<Endpoint> nodes;
    if (link.dialect() != Dialect::Meta && link.dialect() != Dialect::Classic) {
        return nodes;
    }
    MetaConnection& connection = link.meta();
    auto line = connection.send("config get cluster\r\n").and_then([&] { return connection.nextLine(); });
    for (int lines = 0; line && *line != "END" && !isErrorLine(*line); line = connection.nextLine()) {
        if (++lines > mostLines) {
            return connection.reject(*line);
        }
        for (const std::string_view node : split(*line, ' ')) {
            const auto parts = split(node, '|');
            if (const auto port = parts.size() == 3 ? parseNumber<std::uint16_t>(parts[2]) : std::nullopt) {
                nodes.push_back({percentEncode(parts[0]), *port});
            }
        }
    }
    return line.map([&](std::string_view) { return nodes; });
}

} // namespace herdlock::memcached
