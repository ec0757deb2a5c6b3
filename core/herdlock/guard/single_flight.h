#pragma once

#include "herdlock/guard/guard.h"

#include <atomic>
#include <mutex>
#include <thread>
#include <unordered_map>

namespace herdlock {

/// Orders moments within one client.
using Ticket = std::uint64_t;

/// Lets one caller of each key, the pilot, deal with the server and the origin for all the others. Thread-safe.
class SingleFlight {
    struct Flight;

public:
    /// One caller's place in a flight.
    class Seat {
    public:
        Seat(SingleFlight& flights, std::shared_ptr<Flight> flight, bool pilot);
        Seat(Seat&& other) noexcept = default;
        Seat& operator=(Seat&&) = delete;
        /// However a pilot ends, its passengers are let off.
        ~Seat();

        [[nodiscard]] bool isPilot() const { return m_pilot; }

        /// Gives `result` to the passengers who arrived before `asOf`. The others start again, because the key
        /// may have been invalidated between the moment that vouches for the result and their arrival.
        void land(const Result<Fetched>& result, Ticket asOf);
        /// All passengers start again. Of land() and abandon(), the first call counts.
        void abandon();
        /// Says which thread does the pilot's work from now on.
        void handTo(std::thread::id thread);

        /// Fires for the pilot once a passenger has called urge().
        [[nodiscard]] std::stop_token urged() const;

        void urge();
        [[nodiscard]] std::stop_token ended() const;
        /// Once the flight has ended. Null if this passenger has to start again.
        [[nodiscard]] const Result<Fetched>* resultFor(Ticket arrival) const;
        /// For a passenger. False if the pilot is this very thread, or waits for it through other flights.
        [[nodiscard]] bool startWaiting();

    private:
        SingleFlight& m_flights;
        std::shared_ptr<Flight> m_flight;
        bool m_pilot;
    };

    /// Later than every ticket.
    static constexpr Ticket everyone = UINT64_MAX;

    Ticket ticket() { return ++m_tickets; }
    /// Joins the key's flight, or starts one.
    Seat board(const std::string& key);
    /// Callers from now on start a new flight.
    void close(const std::string& key);

private:
    /// False if it had ended already.
    bool end(Flight& flight);

    std::atomic<Ticket> m_tickets = 0;
    std::mutex m_mutex;
    std::unordered_map<std::string, std::shared_ptr<Flight>> m_boarding;
    std::unordered_map<std::thread::id, const Flight*> m_passengers;
};

} // namespace herdlock
