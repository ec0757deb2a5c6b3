#pragma once

#include <list>
#include <mutex>
#include <stop_token>
#include <thread>

namespace herdlock {

/// Caps how many threads are inside at once, first come, first served. Thread-safe.
class Turnstile {
    struct Entry {
        std::thread::id thread;
        std::size_t cap;
        std::stop_source admitted;
    };

public:
    /// A place in the queue, and then inside, until it is destroyed.
    class Place {
    public:
        /// A thread that is inside already is admitted at once: it would otherwise wait for itself.
        Place(Turnstile& turnstile, std::size_t cap);
        Place(const Place&) = delete;
        Place& operator=(const Place&) = delete;
        ~Place();

        [[nodiscard]] std::stop_token admitted() const { return m_admitted.get_token(); }
        /// For a thread that one inside waits for. It has that one's share meanwhile.
        void jumpQueue();

    private:
        Turnstile& m_turnstile;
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
