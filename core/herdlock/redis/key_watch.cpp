#include "herdlock/redis/key_watch.h"

namespace herdlock::redis {

Result<std::unique_ptr<KeyWatch>> KeyWatch::open(std::shared_ptr<Server> server,
                                                 std::span<const std::string> names) {
    // One command for each key, because a cluster refuses one that spans slots.
    const auto watchEach = [&](Connection& connection) {
        for (const std::string& name : names.subspan(1)) {
            connection.queue({"WATCH", name});
        }
        return connection.call({"WATCH", names.front()});
    };
    // The layout tells of a proxy, which would hang up on WATCH.
    return server->router.layout()
        .and_then([&](const auto&) { return server->takeFor(names.front(), watchEach); })
        .map([&](std::pair<Route, std::unique_ptr<Connection>> taken) {
            return std::make_unique<KeyWatch>(std::move(server), taken.first, std::move(taken.second));
        });
}

// Only EXEC tells whether a WATCH still holds.
Result<bool> KeyWatch::end() {
    if (!isConnected()) {
        return failure(ErrorCode::Unreachable, m_route.node->endpoint.name() + " hung up during a WATCH.");
    }
    m_connection->socket().setDeadline(m_server->nextDeadline());
    m_connection->queue({"MULTI"});
    return m_connection->call({"EXEC"}).map([this](const Reply& done) {
        m_route.node->pool.give(std::move(m_connection));
        return !done.isNil();
    });
}

Result<bool> KeyWatch::commit(const std::function<void(Connection&)>& queue) {
    m_connection->socket().setDeadline(m_server->nextDeadline());
    m_connection->setAsking(m_route.isAsking);
    const auto committed = m_connection->commit(queue);
    m_connection->setAsking(false);
    m_wasOutOfMemory = !committed && m_connection->lastError().meansOutOfMemory();
    const bool hasMoved = !committed && Redirect::in(m_connection->lastError());
    m_route.node->pool.give(std::move(m_connection));
    return hasMoved ? false : committed;
}

} // namespace herdlock::redis
