#pragma once

#include "tests/support/test_case.h"
#include "training/demo/local_origin.h"

#include <condition_variable>

namespace herdlock::test {

/// A key that would do harm wherever it was taken for code.
inline constexpr const char* hostileKey = "x'; DROP TABLE t;-- $(id) ../?a=b";

/// A real HTTP server that keeps what it was asked. It doubles as a latch: while it is shut, requests wait.
class TestOrigin {
public:
    using Request = ops::LocalOrigin::Request;
    using Reply = ops::LocalOrigin::Reply;

    static Reply echo(const Request& request) { return {200, "from " + request.target}; }

    explicit TestOrigin(ops::LocalOrigin::Handler handler = echo)
        : m_handler(std::move(handler)),
          m_server(must(ops::LocalOrigin::start(std::bind_front(&TestOrigin::answer, this)))) {}

    [[nodiscard]] std::string url() const { return m_server->url(); }
    [[nodiscard]] std::vector<Request> requests() const {
        const std::scoped_lock lock(m_mutex);
        return m_requests;
    }
    [[nodiscard]] std::size_t calls() const { return requests().size(); }
    [[nodiscard]] int inFlight() const { return m_inFlight; }
    [[nodiscard]] int peak() const { return m_peak; }

    void awaitCalls(std::size_t count) const {
        await([&] { return calls() >= count; }, "a request");
    }

    void setShut(bool shut) {
        const std::scoped_lock lock(m_mutex);
        m_shut = shut;
        m_opened.notify_all();
    }

    /// The file of a recipe for `product:{id}` that asks this server.
    [[nodiscard]] QByteArray recipe(const QByteArray& more = {}) const {
        return "version = 1\npattern = 'product:{id}'\nurl = '" + QByteArray::fromStdString(url()) +
               "/{id}'\n" + more;
    }

private:
    Reply answer(const Request& request) {
        std::unique_lock lock(m_mutex);
        m_requests.push_back(request);
        m_peak = std::max(m_peak.load(), ++m_inFlight);
        m_opened.wait(lock, request.closing, [this] { return !m_shut; });
        lock.unlock();
        Reply reply = m_handler(request);
        --m_inFlight;
        return reply;
    }

    ops::LocalOrigin::Handler m_handler;
    mutable std::mutex m_mutex;
    std::condition_variable_any m_opened;
    std::vector<Request> m_requests;
    bool m_shut = false;
    std::atomic<int> m_inFlight = 0;
    std::atomic<int> m_peak = 0;
    std::unique_ptr<ops::LocalOrigin> m_server;
};

} // namespace herdlock::test
