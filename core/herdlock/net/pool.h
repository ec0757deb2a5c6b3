#pragma once

#include "herdlock/net/breaker.h"
#include "herdlock/net/socket.h"

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

namespace herdlock {

enum class Call {
    Optional,  ///< Fails at once while the server is not answering.
    Insistent, ///< Is always tried: a lock that is not renewed or removed costs more than a timeout.
};

/// Shares a few connections to one server among any number of threads, first come, first served.
/// A Link has a `socket()`.
template <class Link>
class Pool {
public:
    using Open = std::function<Result<std::unique_ptr<Link>>(Instant deadline)>;

    static constexpr std::size_t capacity = 8;

    Pool(Open open, Millis timeout) : m_open(std::move(open)), m_timeout(timeout) {}

    /// Lends a link to `use`. One timeout covers the wait for it, connecting, and all that `use` does.
    template <class Use>
    std::invoke_result_t<Use, Link&> with(Use use, Call call = Call::Optional) {
        const Instant deadline = nextDeadline();
        if (const auto begun = beginLoan(call, deadline); !begun) {
            return failure(begun);
        }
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

    void closeIdle() {
        const std::scoped_lock lock(m_mutex);
        m_idle.clear();
    }

    [[nodiscard]] Instant nextDeadline() const { return std::chrono::steady_clock::now() + m_timeout; }

private:
    struct Idle {
        std::unique_ptr<Link> link;
        Instant since;
    };

    struct Borrower {
        std::condition_variable woken;
        bool served = false;
    };

    /// The loan passes straight to the next in line. Left on the counter, it would go back to the thread that
    /// is running anyway, and the sleepers would time out on a healthy server.
    struct EndLoan {
        void operator()(Pool* pool) const {
            const std::scoped_lock lock(pool->m_mutex);
            if (pool->m_line.empty()) {
                --pool->m_lent;
                return;
            }
            pool->m_line.front()->served = true;
            pool->m_line.front()->woken.notify_one();
            pool->m_line.pop_front();
        }
    };

    Result<void> beginLoan(Call call, Instant deadline) {
        std::unique_lock lock(m_mutex);
        if (auto admitted =
                call == Call::Optional ? m_breaker.admit(deadline - m_timeout, deadline) : Result<void>();
            !admitted) {
            return admitted;
        }
        if (m_lent < capacity) {
            ++m_lent;
            return {};
        }
        Borrower borrower;
        const auto place = m_line.insert(m_line.end(), &borrower);
        if (borrower.woken.wait_until(lock, deadline, [&] { return borrower.served; })) {
            return {};
        }
        m_line.erase(place);
        return failure(ErrorCode::Unreachable, "The server is too slow: every connection to it is busy.");
    }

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
    Breaker m_breaker;
    std::vector<Idle> m_idle;
    std::list<Borrower*> m_line;
    std::size_t m_lent = 0;
};

} // namespace herdlock
