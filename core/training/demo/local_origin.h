#pragma once

#include "base/text/display.h"

#include <functional>
#include <map>
#include <thread>

namespace httplib {
class Server;
} // namespace httplib

namespace herdlock::ops {

/// A small HTTP server on a free loopback port, to stand for an application.
class LocalOrigin {
public:
    struct Request {
        std::string method;
        std::string target;                         ///< As it was sent.
        std::map<std::string, std::string> headers; ///< Their names in lower case.
        std::stop_token closing;
        std::string body{};
    };
    struct Reply {
        int status = 200;
        std::string body{};
        std::vector<std::string> headers{}; ///< Name: value
    };
    /// Runs on up to 64 threads at once, and may block until `closing` fires.
    using Handler = std::function<Reply(const Request&)>;

    static Result<std::unique_ptr<LocalOrigin>> start(Handler handler);

    LocalOrigin();
    Q_DISABLE_COPY_MOVE(LocalOrigin)
    ~LocalOrigin();

    /// Without a slash at the end.
    [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(m_port); }

private:
    std::unique_ptr<httplib::Server> m_server;
    int m_port = 0;
    std::stop_source m_closing;
    std::jthread m_listener;
};

} // namespace herdlock::ops
