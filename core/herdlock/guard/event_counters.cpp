#include "herdlock/guard/event_counters.h"

namespace herdlock {

void EventCounters::note(const Observation& observation) {
    m_counts.at(static_cast<std::size_t>(observation.event)).fetch_add(1, std::memory_order_relaxed);
    if (m_observer) {
        try {
            m_observer(observation);
        } catch (...) { // NOLINT(bugprone-empty-catch): broken metrics must not fail a fetch.
        }
    }
}

Counters EventCounters::counters() const {
    const auto of = [this](Event event) { return m_counts.at(static_cast<std::size_t>(event)).load(); };
    return {.hit = of(Event::Hit),
            .waited = of(Event::Waited),
            .generated = of(Event::Generated),
            .refreshed = of(Event::Refreshed),
            .tookOver = of(Event::TookOver),
            .fenced = of(Event::Fenced),
            .failed = of(Event::Failed),
            .outage = of(Event::Outage)};
}

} // namespace herdlock
