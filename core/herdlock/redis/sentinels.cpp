#include "herdlock/redis/sentinels.h"

#include "herdlock/store/text.h"

namespace herdlock::redis {

Sentinels::Sentinels(const Url& url, Dialer& dialer) : m_group(url.sentinel.group) {
    // They share the timeout, so that one which hangs leaves time for the next.
    const Millis each = std::max<Millis>(url.timeout / 3, 1ms);
    for (const Endpoint& endpoint : url.endpoints) {
        m_nodes.emplace_back(
            endpoint, 0,
            Node::Setup{
                dialer, m_peers.named(endpoint.name()), {url.sentinel.user, url.sentinel.password}, each});
    }
}

Result<Endpoint> Sentinels::findPrimary(const std::function<Result<void>(const Endpoint&)>& accept,
                                        Search search) {
    std::optional<Error> why;
    for (std::size_t tried = 0; tried < m_nodes.size(); ++tried) {
        Node& sentinel = m_nodes[m_trusted];
        const Instant deadline = sentinel.pool.nextDeadline();
        auto primary = ask(sentinel).and_then(
            [&](const Endpoint& named) { return accept(named).map([&] { return named; }); });
        if (primary) {
            return primary;
        }
        // A refusal says more than an outage.
        if (!why || (why->code == ErrorCode::Unreachable && primary.error().code != ErrorCode::Unreachable)) {
            why = primary.error();
        }
        m_trusted = (m_trusted + 1) % m_nodes.size();
        if (search == Search::Brief && Instant::clock::now() >= deadline) {
            break;
        }
    }
    return tl::unexpected(why.value_or(Error{ErrorCode::InvalidArgument, "The URL names no Sentinel."}));
}

Result<Endpoint> Sentinels::ask(Node& sentinel) const {
    const std::string name = sentinel.endpoint.name();
    const auto address = sentinel.call({"SENTINEL", "GET-MASTER-ADDR-BY-NAME", m_group});
    if (!address) {
        const Error& error = address.error();
        switch (error.code) {
        case ErrorCode::LoginRefused:
            return failure(ErrorCode::SentinelRefused,
                           "The Sentinel " + name + " has a login of its own. " + error.message);
        case ErrorCode::Unreachable:
            return failure(error.code, "No Sentinel answers. " + error.message);
        default:
            return failure(error.code, name + " cannot be used as a Sentinel. " + error.message);
        }
    }
    const std::string_view host = (*address)[0].text();
    const auto port = parseNumber<std::uint16_t>((*address)[1].text()).value_or(0);
    if (port == 0 || host.empty() || percentEncode(host) != host) {
        return failure(ErrorCode::InvalidArgument,
                       "The Sentinel " + name + " knows no group called " + quote(m_group) + ".");
    }
    return Endpoint{.host = std::string(host), .port = port};
}

std::vector<std::string> Sentinels::replicasDown() {
    const Reply replicas = m_nodes[m_trusted].call({"SENTINEL", "REPLICAS", m_group}).value_or(Reply());
    std::vector<std::string> names;
    for (std::size_t i = 0; i < replicas.size(); ++i) {
        if (replicas[i].field("flags").text().find("s_down") != std::string_view::npos) {
            names.push_back(escapeKey(replicas[i].field("name").text()));
        }
    }
    return names;
}

} // namespace herdlock::redis
