#pragma once

#include "herdlock/net/descriptor.h"
#include "herdlock/store/url.h"

#include <QString>

#include <atomic>
#include <mutex>
#include <thread>

namespace herdlock::test {

/// Stands between clients and one server on loopback, and mistreats the request that it is told to.
class Proxy {
public:
    enum class Fault {
        None,
        Drop,      ///< The request vanishes, and the client is left waiting.
        Delay,     ///< The request is held until deliver(), even if the client has gone by then.
        LoseReply, ///< The server acts on the request, and then the connection is cut.
    };

    explicit Proxy(Url server);

    /// The server's URL, by way of the proxy.
    [[nodiscard]] QString address(Millis timeout = 20s) const;

    /// For the first request that holds `part`, counting from the one that holds `after`.
    void plan(Fault fault, std::string part, std::string after = {});
    [[nodiscard]] bool hasStruck() const;
    /// Lets the delayed request through, and returns once the server has answered it.
    void deliver();
    /// Returns once clients have sent `part` this often.
    void awaitRequests(const QByteArray& part, qsizetype count) const;

private:
    void accept(const std::stop_token& stop);
    void relay(const Descriptor& client, const std::stop_token& stop);
    Fault faultFor(std::string_view request);

    const Url m_server;
    Descriptor m_listener;
    std::uint16_t m_port = 0;
    std::atomic<bool> m_released = false;
    std::atomic<bool> m_answered = false;

    mutable std::mutex m_mutex;
    QByteArray m_requests;
    Fault m_fault = Fault::None;
    std::string m_part;
    std::string m_after;
    std::jthread m_thread;
};

} // namespace herdlock::test
