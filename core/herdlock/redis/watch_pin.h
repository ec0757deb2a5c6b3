#pragma once

#include "herdlock/redis/server.h"
#include "herdlock/store/inspector.h"

namespace herdlock::redis {

/// Pins a key with WATCH, on a connection that it keeps to itself. Losing the connection breaks the pin,
/// as does the key's moving to another node.
class WatchPin final : public Pin {
public:
    static Result<std::shared_ptr<Pin>> open(std::shared_ptr<Server> server, std::string_view key);

    WatchPin(std::shared_ptr<Server> server, std::string_view key);

    Result<bool> intact() override;
    Result<bool> swap(const std::optional<Write>& write) override;

private:
    Result<std::pair<Route, std::unique_ptr<Connection>>> watch();

    std::shared_ptr<Server> m_server;
    std::string m_name;
    std::mutex m_mutex;
    Route m_route{};
    std::unique_ptr<Connection> m_watching; ///< Null once broken or used.
};

} // namespace herdlock::redis
