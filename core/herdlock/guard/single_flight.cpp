#include "herdlock/guard/single_flight.h"

namespace herdlock {

struct SingleFlight::Flight {
    std::string key{};
    std::thread::id leader = std::this_thread::get_id(); ///< Nobody, once it has ended.
    bool over = false;
    // Written once, before `ended` fires.
    std::optional<Result<Fetched>> result{};
    Ticket asOf = 0;
    std::stop_source ended{};
    std::stop_source hurried{};
};

SingleFlight::Participant SingleFlight::join(const std::string& key) {
    const std::scoped_lock lock(m_mutex);
    if (const auto found = m_open.find(key); found != m_open.end()) {
        return {*this, found->second, false};
    }
    return {*this, m_open.emplace(key, std::make_shared<Flight>(Flight{key})).first->second, true};
}

void SingleFlight::close(const std::string& key) {
    const std::scoped_lock lock(m_mutex);
    m_open.erase(key);
}

bool SingleFlight::end(Flight& flight) {
    const std::scoped_lock lock(m_mutex);
    if (const auto found = m_open.find(flight.key); found != m_open.end() && found->second.get() == &flight) {
        m_open.erase(found);
    }
    flight.leader = {};
    return !std::exchange(flight.over, true);
}

SingleFlight::Participant::Participant(SingleFlight& flights, std::shared_ptr<Flight> flight, bool leader)
    : m_flights(flights), m_flight(std::move(flight)), m_isLeader(leader) {}

SingleFlight::Participant::~Participant() {
    if (m_flight && m_isLeader) {
        abandon();
    } else if (m_flight) {
        const std::scoped_lock lock(m_flights.m_mutex);
        m_flights.m_followers.erase(std::this_thread::get_id());
    }
}

void SingleFlight::Participant::complete(const Result<Fetched>& result, Ticket asOf) {
    // Nobody can join any more, so without other participants the value need not be copied.
    if (m_flights.end(*m_flight) && m_flight.use_count() > 1) {
        m_flight->result = result;
        m_flight->asOf = asOf;
        m_flight->ended.request_stop();
    }
}

void SingleFlight::Participant::abandon() {
    if (m_flights.end(*m_flight)) {
        m_flight->ended.request_stop();
    }
}

void SingleFlight::Participant::handTo(std::thread::id thread) {
    const std::scoped_lock lock(m_flights.m_mutex);
    m_flight->leader = thread;
}

std::stop_token SingleFlight::Participant::hurried() const {
    return m_flight->hurried.get_token();
}

void SingleFlight::Participant::hurry() {
    m_flight->hurried.request_stop();
}

std::stop_token SingleFlight::Participant::ended() const {
    return m_flight->ended.get_token();
}

const Result<Fetched>* SingleFlight::Participant::resultFor(Ticket arrival) const {
    const auto& result = m_flight->result;
    return result && arrival < m_flight->asOf ? &*result : nullptr;
}

bool SingleFlight::Participant::startWaiting() {
    const std::thread::id self = std::this_thread::get_id();
    const std::scoped_lock lock(m_flights.m_mutex);
    auto& followers = m_flights.m_followers;
    // The walk ends, because no wait that would close a circle is ever entered.
    for (const Flight* flight = m_flight.get(); flight->leader != self;) {
        const auto next = followers.find(flight->leader);
        if (next == followers.end()) {
            followers[self] = m_flight.get();
            return true;
        }
        flight = next->second;
    }
    return false;
}

} // namespace herdlock
