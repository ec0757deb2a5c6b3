#pragma once

#include "herdlock/redis/server.h"
#include "herdlock/store/inspector.h"

namespace herdlock::redis {

/// One WATCH, on a connection that it keeps to itself. Once it has been used, the connection is shared again.
class KeyWatch final : public WriteWatch {
public:
    /// `names` have their prefix, and are on the node of the first.
    static Result<std::unique_ptr<KeyWatch>> open(std::shared_ptr<Server> server,
                                                  std::span<const std::string> names);

    KeyWatch(std::shared_ptr<Server> server, Route route, std::unique_ptr<Connection> connection)
        : m_server(std::move(server)), m_route(route), m_connection(std::move(connection)) {}

    [[nodiscard]] Node* node() const { return m_route.node; }
    /// False once the server has hung up.
    [[nodiscard]] bool isConnected() const { return m_connection->socket().isQuiet(); }
    /// Whether commit() failed because the server is over its `maxmemory`.
    [[nodiscard]] bool wasOutOfMemory() const { return m_wasOutOfMemory; }

    Result<bool> end() override;
    /// In place of end(): runs what `queue` queues, as one transaction, unless a key has been written.
    Result<bool> commit(const std::function<void(Connection&)>& queue);

private:
    std::shared_ptr<Server> m_server;
    Route m_route;
    std::unique_ptr<Connection> m_connection;
    bool m_wasOutOfMemory = false;
};

} // namespace herdlock::redis
