#include "herdlock/guard/single_flight.h"

namespace herdlock {

struct SingleFlight::Flight {
    std::string key{};
    std::thread::id pilot = std::this_thread::get_id(); ///< Nobody, once it has ended.
    bool over = false;
    // Written once, before `ended` fires.
    std::optional<Result<Fetched>> result{};
    Ticket asOf = 0;
    std::stop_source ended{};
    std::stop_source urged{};
};

SingleFlight::Seat SingleFlight::board(const std::string& key) {
    const std::scoped_lock lock(m_mutex);
    if (const auto found = m_boarding.find(key); found != m_boarding.end()) {
        return {*this, found->second, false};
    }
    return {*this, m_boarding.emplace(key, std::make_shared<Flight>(Flight{key})).first->second, true};
}

void SingleFlight::close(const std::string& key) {
    const std::scoped_lock lock(m_mutex);
    m_boarding.erase(key);
}

bool SingleFlight::end(Flight& flight) {
    const std::scoped_lock lock(m_mutex);
    if (const auto found = m_boarding.find(flight.key);
        found != m_boarding.end() && found->second.get() == &flight) {
        m_boarding.erase(found);
    }
    flight.pilot = {};
    return !std::exchange(flight.over, true);
}

SingleFlight::Seat::Seat(SingleFlight& flights, std::shared_ptr<Flight> flight, bool pilot)
    : m_flights(flights), m_flight(std::move(flight)), m_pilot(pilot) {}

SingleFlight::Seat::~Seat() {
    if (m_flight && m_pilot) {
        abandon();
    } else if (m_flight) {
        const std::scoped_lock lock(m_flights.m_mutex);
        m_flights.m_passengers.erase(std::this_thread::get_id());
    }
}

void SingleFlight::Seat::land(const Result<Fetched>& result, Ticket asOf) {
    // Nobody can board any more, so without other seats the value need not be copied.
    if (m_flights.end(*m_flight) && m_flight.use_count() > 1) {
        m_flight->result = result;
        m_flight->asOf = asOf;
        m_flight->ended.request_stop();
    }
}

void SingleFlight::Seat::abandon() {
    if (m_flights.end(*m_flight)) {
        m_flight->ended.request_stop();
    }
}

void SingleFlight::Seat::handTo(std::thread::id thread) {
    const std::scoped_lock lock(m_flights.m_mutex);
    m_flight->pilot = thread;
}

std::stop_token SingleFlight::Seat::urged() const {
    return m_flight->urged.get_token();
}

void SingleFlight::Seat::urge() {
    m_flight->urged.request_stop();
}

std::stop_token SingleFlight::Seat::ended() const {
    return m_flight->ended.get_token();
}

const Result<Fetched>* SingleFlight::Seat::resultFor(Ticket arrival) const {
    const auto& result = m_flight->result;
    return result && arrival < m_flight->asOf ? &*result : nullptr;
}

bool SingleFlight::Seat::startWaiting() {
    const std::thread::id self = std::this_thread::get_id();
    const std::scoped_lock lock(m_flights.m_mutex);
    auto& passengers = m_flights.m_passengers;
    // The walk ends, because no wait that would close a circle is ever entered.
    for (const Flight* flight = m_flight.get(); flight->pilot != self;) {
        const auto next = passengers.find(flight->pilot);
        if (next == passengers.end()) {
            passengers[self] = m_flight.get();
            return true;
        }
        flight = next->second;
    }
    return false;
}

} // namespace herdlock
