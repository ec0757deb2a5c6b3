#pragma once

#include "herdlock/guard/guard.h"

#include <atomic>
#include <mutex>
#include <thread>
#include <unordered_map>

namespace herdlock {

/// Orders moments within one client.
using Ticket = std::uint64_t;

/// Lets one caller of each key, the leader, deal with the server and the origin for all the others.
/// Thread-safe.
class SingleFlight {
    struct Flight;

public:
    /// One caller of a flight: its leader, or a follower.
    class Participant {
    public:
        Participant(SingleFlight& flights, std::shared_ptr<Flight> flight, bool leader);
        Participant(Participant&& other) noexcept = default;
        Participant& operator=(Participant&&) = delete;
        /// However a leader ends, its followers stop waiting.
        ~Participant();

        [[nodiscard]] bool isLeader() const { return m_isLeader; }

        /// Gives `result` to the followers who arrived before `asOf`. The others start again, because the key
        /// may have been invalidated between the moment that vouches for the result and their arrival.
        void complete(const Result<Fetched>& result, Ticket asOf);
        /// All followers start again. Of complete() and abandon(), the first call counts.
        void abandon();
        /// Says which thread does the leader's work from now on.
        void handTo(std::thread::id thread);

        /// Fires for the leader once a follower has called hurry().
        [[nodiscard]] std::stop_token hurried() const;

        void hurry();
        [[nodiscard]] std::stop_token ended() const;
        /// Once the flight has ended. Null if this follower has to start again.
        [[nodiscard]] const Result<Fetched>* resultFor(Ticket arrival) const;
        /// For a follower. False if the leader is this very thread, or waits for it through other flights.
        [[nodiscard]] bool startWaiting();

    private:
        SingleFlight& m_flights;
        std::shared_ptr<Flight> m_flight;
        bool m_isLeader;
    };

    /// Later than every ticket.
    static constexpr Ticket everyone = UINT64_MAX;

    Ticket ticket() { return ++m_tickets; }
    /// Joins the key's flight, or starts one.
    Participant join(const std::string& key);
    /// Callers from now on start a new flight.
    void close(const std::string& key);

private:
    /// False if it had ended already.
    bool end(Flight& flight);

    std::atomic<Ticket> m_tickets = 0;
    std::mutex m_mutex;
    std::unordered_map<std::string, std::shared_ptr<Flight>> m_open;
    std::unordered_map<std::thread::id, const Flight*> m_followers;
};

} // namespace herdlock
