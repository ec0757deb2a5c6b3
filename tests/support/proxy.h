#pragma once

#include "tests/support/test_cache.h"

#include <atomic>
#include <mutex>
#include <thread>

namespace herdlock::test {

/// Stands between clients and the nodes of a cache, and mistreats the request that it is told to.
class Proxy {
public:
    enum class Fault {
        None,
        Drop,      ///< The request vanishes, and the client is left waiting.
        Delay,     ///< The request is held until deliver(), even if the client has gone by then.
        LoseReply, ///< The server acts on the request, and then the connection is cut.
    };

    explicit Proxy(const TestCache& cache);

    /// The cache's URL, by way of the proxy.
    [[nodiscard]] QString address(Millis timeout = 20s) const;

    /// For the first request that holds `part`, counting from the one that holds `after`.
    void plan(Fault fault, std::string part, std::string after = {});
    [[nodiscard]] bool hasStruck() const;
    /// Lets the delayed request through, and returns once the server has answered it.
    void deliver();
    /// Returns once clients have sent `part` this often.
    void awaitRequests(const QByteArray& part, qsizetype count) const;

private:
    void accept(const Descriptor& listener, const Endpoint& node, const std::stop_token& stop);
    void relay(const Descriptor& client, const Endpoint& node, const std::stop_token& stop);
    Fault faultFor(std::string_view request);

    Url m_url;
    std::atomic<bool> m_released = false;
    std::atomic<bool> m_answered = false;

    mutable std::mutex m_mutex;
    QByteArray m_requests;
    Fault m_fault = Fault::None;
    std::string m_part;
    std::string m_after;
    std::vector<std::jthread> m_threads;
};

} // namespace herdlock::test
