#include "herdlock/redis/server.h"

namespace herdlock::redis {

Result<std::pair<Route, std::unique_ptr<Connection>>>
Server::takeFor(std::string_view name, const std::function<Result<Reply>(Connection&)>& use) {
    return onRoute(name, [&](const Route& route, Attempt& attempt) {
        return route.node->connect().and_then([&](std::unique_ptr<Connection> connection) {
            return attempt.run(*connection, route, use).map([&](const Reply&) {
                return std::pair(route, std::move(connection));
            });
        });
    });
}

std::optional<Route> Server::reroute(std::string_view name, Node& failed, const Attempt& attempt,
                                     ErrorCode cause, Instant deadline) {
    const bool hasTime = Instant::clock::now() < deadline;
    if (const auto& redirect = attempt.redirect) {
        Node* target = router.follow(*redirect, failed).value_or(nullptr);
        return target != nullptr && hasTime ? std::optional(Route{target, !redirect->isForGood}) : std::nullopt;
    }
    if ((cause != ErrorCode::Unreachable && cause != ErrorCode::ReadOnly) || !router.canFailOver()) {
        return std::nullopt;
    }
    const bool isNews = !failed.isSuspect.exchange(true);
    if (!hasTime || (attempt.wasSent && cause != ErrorCode::ReadOnly)) {
        return std::nullopt;
    }
    if (isNews) {
        std::ignore = router.refresh();
    }
    Node* successor = router.ownerOf(name).value_or(&failed);
    return successor == &failed ? std::nullopt : std::optional(Route{successor});
}

} // namespace herdlock::redis
