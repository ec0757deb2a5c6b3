#pragma once

#include "monitor/watcher/watcher.h"

#include <thread>

namespace httplib {
class Server;
} // namespace httplib

namespace herdlock::ops {

/// Serves a watcher's `/metrics` and `/timeline` over HTTP. It changes nothing.
class WatchServer {
public:
    struct Options {
        Endpoint address{};
        /// `/timeline` names keys. Without a token it is served only on loopback.
        std::string token{};
        std::function<Result<History>(const Profile&, const HistoryQuery&)> readTimeline{};
        std::shared_ptr<Clock> clock = systemClock();
    };

    /// `HOST:PORT`, `:PORT` or `PORT`. Without a host it is loopback.
    static Result<Endpoint> parseAddress(const std::string& text);
    /// `watcher` must outlive it.
    static Result<std::unique_ptr<WatchServer>> start(const Watcher& watcher, Options options);

    WatchServer();
    Q_DISABLE_COPY_MOVE(WatchServer)
    ~WatchServer();

private:
    std::unique_ptr<httplib::Server> m_server;
    std::jthread m_listener;
};

} // namespace herdlock::ops
