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

    /// What becomes of one request. With neither, it is passed on as it is.
    struct Imitation {
        std::string reply{};                ///< Sent back at once, in place of the server's.
        std::vector<std::string> instead{}; ///< A Redis command to pass on in its place.
    };
    /// Gets the words of each request. It is called from several threads.
    using Imitator = std::function<Imitation(const std::vector<std::string>& words)>;

    /// With an `imitator`, it stands in for another product.
    explicit Proxy(const TestCache& cache, Imitator imitator = {});

    [[nodiscard]] const Url& url() const { return m_url; }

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
    void holdBack(Fault fault, const std::stop_token& stop) const;
    /// Takes the whole requests out of `pending`, answers those that it can, and gives what is to be passed on.
    std::string imitate(std::string& pending, const Descriptor& client) const;
    Fault faultFor(std::string_view request);

    Url m_url;
    Imitator m_imitator;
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
