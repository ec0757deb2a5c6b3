#pragma once

#include "herdlock/net/breaker.h"
#include "herdlock/net/socket.h"

#include <condition_variable>
#include <functional>
#include <mutex>

namespace herdlock {

/// Shares a few connections to one server among any number of threads. A Link has a `socket()`.
template <class Link>
class Pool {
public:
    using Open = std::function<Result<std::unique_ptr<Link>>(Instant deadline)>;

    static constexpr std::size_t capacity = 8;

    Pool(Open open, Millis timeout) : m_open(std::move(open)), m_timeout(timeout) {}

    /// Lends a link to `use`. One timeout covers the wait for it, connecting, and all that `use` does.
    template <class Use>
    std::invoke_result_t<Use, Link&> with(Use use) {
        const Instant now = Instant::clock::now();
        const Instant deadline = now + m_timeout;
        std::unique_lock lock(m_mutex);
        if (const auto admitted = m_breaker.admit(now, deadline); !admitted) {
            return failure(admitted);
        }
        if (!m_returned.wait_until(lock, deadline, [this] { return m_lent < capacity; })) {
            return failure(ErrorCode::Unreachable, "The server is too slow: every connection to it is busy.");
        }
        ++m_lent;
        lock.unlock();
        const std::unique_ptr<Pool, EndLoan> loan(this);

        auto link = take(deadline);
        if (!link) {
            noteEnd(link, deadline);
            return failure(link);
        }
        auto result = use(**link);
        noteEnd(result, (*link)->socket().deadline());
        give(std::move(*link));
        return result;
    }

    /// A link for the caller to keep, outside the pool's capacity.
    Result<std::unique_ptr<Link>> take(Instant deadline) {
        std::unique_lock lock(m_mutex);
        while (!m_idle.empty()) {
            Idle idle = std::move(m_idle.back());
            m_idle.pop_back();
            // The check costs a system call, which a link in constant use can do without.
            if (std::chrono::steady_clock::now() - idle.since < 1ms || idle.link->socket().isQuiet()) {
                idle.link->socket().setDeadline(deadline);
                return std::move(idle.link);
            }
        }
        lock.unlock();
        return m_open(deadline);
    }

    void give(std::unique_ptr<Link> link) {
        const std::scoped_lock lock(m_mutex);
        if (link->socket().isOpen() && m_idle.size() < capacity) {
            m_idle.push_back({std::move(link), std::chrono::steady_clock::now()});
        }
    }

    [[nodiscard]] Instant nextDeadline() const { return std::chrono::steady_clock::now() + m_timeout; }

private:
    struct Idle {
        std::unique_ptr<Link> link;
        Instant since;
    };

    struct EndLoan {
        void operator()(Pool* pool) const {
            const std::scoped_lock lock(pool->m_mutex);
            --pool->m_lent;
            pool->m_returned.notify_one();
        }
    };

    template <class T>
    void noteEnd(const Result<T>& result, Instant deadline) {
        const std::scoped_lock lock(m_mutex);
        if (!result && result.error().code == ErrorCode::Unreachable && Instant::clock::now() >= deadline) {
            m_breaker.noteTimeout(deadline, result.error());
        } else {
            m_breaker.noteAnswer();
        }
    }

    Open m_open;
    Millis m_timeout;
    std::mutex m_mutex;
    std::condition_variable m_returned;
    Breaker m_breaker;
    std::vector<Idle> m_idle;
    std::size_t m_lent = 0;
};

} // namespace herdlock
