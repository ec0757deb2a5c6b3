#pragma once

#include "herdlock/net/descriptor.h"
#include "ops/display.h"

#include <functional>
#include <map>
#include <thread>

namespace herdlock::ops {

/// A small HTTP server on a free loopback port, to stand for an application. It takes no request bodies.
class LocalOrigin {
public:
    struct Request {
        std::string method;
        std::string target;                         ///< As it was sent.
        std::map<std::string, std::string> headers; ///< Their names in lower case.
        std::stop_token closing;
    };
    struct Reply {
        int status = 200;
        std::string body{};
        std::vector<std::string> headers{}; ///< Name: value
    };
    /// Runs on a thread for each connection, and may block until `closing` fires.
    using Handler = std::function<Reply(const Request&)>;

    static Result<std::unique_ptr<LocalOrigin>> start(Handler handler);

    /// Without a slash at the end.
    [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(m_port); }

private:
    void acceptAll(const std::stop_token& stop) const;
    void serve(Descriptor client, const std::stop_token& stop) const;

    Handler m_handler;
    Descriptor m_listener;
    std::uint16_t m_port = 0;
    std::jthread m_acceptor;
};

} // namespace herdlock::ops
