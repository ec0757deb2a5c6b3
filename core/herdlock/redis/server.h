#pragma once

#include "herdlock/redis/router.h"

namespace herdlock::redis {

/// Where a key was last found.
struct Route {
    Node* node;
    bool isAsking = false; ///< Its slot is on its way there.
};

/// One Redis, be it a server, a Sentinel group or a cluster: what a store and its inspector share. Thread-safe.
class Server {
public:
    /// The databases of one Redis share `peers`.
    explicit Server(Url address, std::shared_ptr<Peers> peers = std::make_shared<Peers>(),
                    std::shared_ptr<Tunnel> tunnel = nullptr)
        : url(std::move(address)), router(url, std::move(peers), std::move(tunnel)) {}

    [[nodiscard]] std::string fullName(std::string_view key) const {
        return std::string(url.prefix).append(key);
    }

    [[nodiscard]] Instant nextDeadline() const { return Instant::clock::now() + url.timeout; }

    /// Lends `use` a connection to the node that holds `name`. It is called again on another node only if the
    /// first has certainly done nothing.
    template <class Use>
    std::invoke_result_t<Use, Connection&> withKey(std::string_view name, Use use, Call call = Call::Optional) {
        return onRoute(name, [&](const Route& route, Attempt& attempt) {
            return route.node->pool.with(
                [&](Connection& connection) { return attempt.run(connection, route, use); }, call);
        });
    }

    /// As withKey(), but the connection on which `use` has worked is the caller's to keep.
    Result<std::pair<Route, std::unique_ptr<Connection>>>
    takeFor(std::string_view name, const std::function<Result<Reply>(Connection&)>& use);

    /// `command` is about the key `name`.
    Result<Reply> call(std::string_view name, Command command, Call call = Call::Optional) {
        return withKey(name, [&](Connection& connection) { return connection.call(command); }, call);
    }

    const Url url;
    Router router;

private:
    struct Attempt {
        template <class Use>
        auto run(Connection& connection, const Route& route, Use& use) {
            wasSent = true;
            connection.setAsking(route.isAsking);
            auto result = use(connection);
            connection.setAsking(false);
            redirect = result ? std::nullopt : Redirect::in(connection.lastError());
            return result;
        }

        bool wasSent = false;
        std::optional<Redirect> redirect{};
    };

    template <class Try>
    std::invoke_result_t<Try, const Route&, Attempt&> onRoute(std::string_view name, Try tryOn) {
        constexpr int mostHops = 5;
        const auto owner = router.ownerOf(name);
        if (!owner) {
            return failure(owner);
        }
        const Instant deadline = nextDeadline();
        Route route{*owner};
        for (int hops = 0;; ++hops) {
            Attempt attempt;
            auto result = tryOn(route, attempt);
            if (result) {
                route.node->isSuspect.store(false, std::memory_order_relaxed);
                return result;
            }
            const auto next = reroute(name, *route.node, attempt, result.error().code, deadline);
            if (!next || hops == mostHops) {
                return result;
            }
            route = *next;
        }
    }

    std::optional<Route> reroute(std::string_view name, Node& failed, const Attempt& attempt, ErrorCode cause,
                                 Instant deadline);
};

} // namespace herdlock::redis
