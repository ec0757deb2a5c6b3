#pragma once

#include <list>
#include <mutex>
#include <stop_token>
#include <thread>

namespace herdlock {

/// Limits how many threads hold a permit at once, first come, first served. Thread-safe.
class ConcurrencyLimiter {
    struct Entry {
        std::thread::id thread;
        std::size_t cap;
        std::stop_source admitted;
    };

public:
    /// Waits in the queue until it is admitted, and then counts until it is destroyed.
    class Permit {
    public:
        /// A thread that holds one already is admitted at once: it would otherwise wait for itself.
        Permit(ConcurrencyLimiter& limiter, std::size_t cap);
        Permit(const Permit&) = delete;
        Permit& operator=(const Permit&) = delete;
        ~Permit();

        [[nodiscard]] std::stop_token admitted() const { return m_admitted.get_token(); }
        /// For a thread that a permit's holder waits for. It uses that holder's share meanwhile.
        void jumpQueue();

    private:
        ConcurrencyLimiter& m_limiter;
        std::stop_source m_admitted;
        bool m_counts = true;
        std::list<Entry>::iterator m_entry;
    };

    [[nodiscard]] bool hasThisThread();

private:
    void admit();
    void admit(std::list<Entry>::iterator entry);

    std::mutex m_mutex;
    std::list<Entry> m_inside;
    std::list<Entry> m_queue;
};

} // namespace herdlock
