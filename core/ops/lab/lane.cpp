#include "ops/lab/lane.h"

#include "herdlock/guard/client.h"
#include "herdlock/store/either_stop.h"
#include "herdlock/store/text.h"
#include "ops/lab/arrivals.h"
#include "ops/lab/classic_lock.h"

#include <QScopeGuard>

namespace herdlock::ops::lab {
namespace {

constexpr double labJitter = 0.5;

std::string keyNumbered(int number) {
    return "item:" + std::to_string(number);
}

} // namespace

Lane::Lane(const Setup& setup, const LaneSpec& spec, std::shared_ptr<Store> cache, Clock& clock,
           std::stop_token over)
    : m_setup(setup),
      m_spec(spec),
      m_cache(std::move(cache)),
      m_clock(clock),
      m_over(std::move(over)),
      m_seats(static_cast<std::size_t>(setup.clients) + 1) {
    for (Seat& seat : m_seats) {
        seat.host = std::make_shared<Host>(m_cache, m_clock, m_over);
    }
}

Policy Lane::policy() const {
    const bool refreshes = m_spec.defence == Defence::Early || m_spec.defence == Defence::XFetch;
    return {.strategy =
                m_spec.defence <= Defence::XFetch ? static_cast<Strategy>(m_spec.defence) : Strategy::Wait,
            .ttl = m_setup.ttl,
            .refreshAt = refreshes ? m_setup.refreshAt : 0ms,
            .lease = m_setup.lease,
            .waitLimit = m_setup.timeout,
            .jitter = m_spec.jitter ? labJitter : 0,
            // Left to measure it, only the few hosts that ever rebuild would know.
            .cost = m_setup.originTime};
}

Result<void> Lane::fill() {
    Result<void> filled;
    for (int key = 0; filled && key < m_setup.keys; ++key) {
        const double share = 1 - (policy().jitter * key / m_setup.keys);
        filled =
            m_cache->set(keyNumbered(key), {"0", std::chrono::ceil<Millis>(m_setup.firstExpiry() * share)});
    }
    return filled;
}

void Lane::begin(Instant start) {
    m_start = start;
    if (m_spec.defence == Defence::Updater) {
        const std::shared_ptr<Host>& host = m_seats.back().host;
        Updater& updater = m_updater.emplace(std::make_shared<Client>(host), policy(), observer(),
                                             static_cast<unsigned>(std::min(m_setup.keys, m_setup.capacity)));
        for (int key = 0; key < m_setup.keys; ++key) {
            // The setup has been checked, so the interval is sound.
            std::ignore = updater.keep(keyNumbered(key), m_setup.ttl - m_setup.refreshAt,
                                       std::bind_front(&Lane::rebuild, this, std::ref(*host)));
        }
    }
}

Observer Lane::observer() {
    return [this](const Observation& seen) {
        if (seen.event == Event::Generated || seen.event == Event::Refreshed || seen.event == Event::Fenced) {
            const std::scoped_lock lock(m_mutex);
            ++(seen.event == Event::Fenced ? m_figures.fenced : m_figures.stored);
        }
    };
}

Lane::Reader Lane::readerOn(const std::shared_ptr<Host>& host) {
    const Generator generator = std::bind_front(&Lane::rebuild, this, std::ref(*host));
    if (m_spec.defence == Defence::Classic) {
        const auto beforeExpire = [this, host] {
            if (const std::scoped_lock lock(m_mutex); m_fate == Trouble::Kill) {
                strike(*host, Trouble::Kill);
            }
        };
        return [this, generator,
                classic = ClassicLock{*host, m_clock, policy(), beforeExpire}](const std::string& key) {
            auto fetched = classic.fetch(key, generator, m_over);
            if (fetched && fetched->source == Fetched::Source::Generated) {
                noteClassicWrite(key, fetched->value);
            }
            return fetched;
        };
    }
    const Guard guard(std::make_shared<Client>(host), policy(), observer());
    if (m_spec.defence != Defence::Updater) {
        return [this, guard, generator](const std::string& key) { return guard.fetch(key, generator, m_over); };
    }
    return [guard](const std::string& key) {
        return guard.peek(key).and_then([](std::optional<Value> value) {
            return value ? Result<Fetched>(Fetched{std::move(*value)})
                         : failure(ErrorCode::NotFound, std::string());
        });
    };
}

void Lane::noteClassicWrite(const std::string& key, const Value& value) {
    const int call = parseNumber<int>(value.bytes).value_or(0);
    const std::scoped_lock lock(m_mutex);
    ++m_figures.stored;
    m_figures.overwritten += std::exchange(m_newest[key], call) > call ? 1 : 0;
}

Result<Value> Lane::rebuild(Host& host, const std::stop_token& stop) {
    const EitherStop ended(stop, host.death());
    std::unique_lock lock(m_mutex);
    ++host.rebuilding;
    ++host.rebuilds;
    const auto leave = qScopeGuard([&] { --host.rebuilding; });
    if (m_fate) {
        strike(host, *m_fate);
    }
    lock.unlock();
    const auto call =
        host.isDead() ? failure(ErrorCode::GeneratorFailed, std::string()) : m_origin.call(ended.token());
    host.sitOutStall();
    return call.map([](int number) { return Value(std::to_string(number)); });
}

void Lane::make(Trouble trouble, Millis lasts) {
    for (int key = 0; trouble == Trouble::Expire && key < m_setup.keys; ++key) {
        // With the server down there is nothing to expire.
        std::ignore = m_cache->remove(keyNumbered(key));
    }
    if (trouble == Trouble::FailOrigin) {
        m_origin.failUntil(m_clock.now() + lasts);
    }
    const std::scoped_lock lock(m_mutex);
    if (trouble != Trouble::Kill && trouble != Trouble::Stall) {
        m_marks.push_back({trouble, m_clock.since(m_start), lasts});
        return;
    }
    m_fate = trouble;
    const auto holder = std::ranges::find_if(m_seats, [this](const Seat& seat) {
        return seat.host->rebuilding > 0 && seat.host->backAt() <= m_clock.now();
    });
    if (holder != m_seats.end()) {
        strike(*holder->host, trouble);
    }
}

void Lane::strike(Host& host, Trouble trouble) {
    constexpr Millis restartTime = 1s;
    const Capabilities server = m_cache->capabilities();
    // Long enough for the lease to run out, and for a successor to finish first.
    const Millis stall =
        std::max(m_setup.lease, server.shortestLease) + 2 * server.tick + m_setup.originTime + 1s;
    trouble == Trouble::Kill ? host.kill(m_clock.now() + restartTime) : host.stall(m_clock.now() + stall);
    m_marks.push_back({trouble, m_clock.since(m_start), trouble == Trouble::Kill ? 0ms : stall});
    m_fate.reset();
}

void Lane::play(std::size_t client, const std::atomic<Instant>& end) {
    Seat& seat = m_seats[client];
    Host& host = *seat.host;
    const Reader read = readerOn(seat.host);
    Arrivals arrivals(m_setup, client, m_start);
    // While it is, the experiment and not the machine has made this client late.
    bool heldUp = false;
    for (; arrivals.due() < end.load() && m_clock.sleepUntil(std::max(arrivals.due(), host.backAt()), m_over);
         arrivals.next()) {
        seat.waitingSince = arrivals.due();
        const int rebuilds = host.rebuilds;
        auto fetched = read(keyNumbered(arrivals.key()));
        if (m_over.stop_requested()) {
            break;
        }
        const Instant now = m_clock.now();
        const bool rebuilt = host.rebuilds != rebuilds;
        const bool plainHit = fetched && fetched->source == Fetched::Source::Cache && !rebuilt;
        const std::scoped_lock lock(m_mutex);
        seat.last = record(host.isDead() ? failure(ErrorCode::Cancelled, std::string()) : fetched,
                           now - arrivals.due(), rebuilt);
        seat.waitingSince = Instant::max();
        if (plainHit && !heldUp) {
            ++m_plainHits;
            m_lateHits += now - arrivals.due() > longestHit ? 1 : 0;
        }
        heldUp = !plainHit || (heldUp && now - arrivals.due() > longestHit);
    }
    m_clock.sleepUntil(m_clock.now() + 24h, m_over);
    // Leaving these out would hide the worst of an overload.
    for (const std::scoped_lock lock(m_mutex); arrivals.due() < end.load(); arrivals.next()) {
        ++m_figures.requests;
        ++m_figures.unfinished;
        m_latencies.add(end.load() - arrivals.due());
    }
}

Doing Lane::record(const Result<Fetched>& fetched, Latency latency, bool rebuilt) {
    ++m_figures.requests;
    m_figures.rebuilt += rebuilt ? 1 : 0;
    m_latencies.add(latency);
    m_slowest = std::max(m_slowest, latency);
    if (fetched) {
        m_figures.waited += fetched->source == Fetched::Source::Waited ? 1 : 0;
        return Doing::Served;
    }
    const bool empty = fetched.error().code == ErrorCode::NotFound;
    ++(empty ? m_figures.empty : m_figures.errors);
    return empty ? Doing::Empty : Doing::Failed;
}

void Lane::sample(Frame& frame, LaneFrame& own) {
    constexpr Millis noticeableWait = 30ms;
    const OriginModel::Load load = m_origin.read();
    const Instant now = m_start + frame.elapsed;
    const std::scoped_lock lock(m_mutex);
    own.clients.resize(m_seats.size() - 1);
    for (std::size_t client = 0; client < own.clients.size(); ++client) {
        const Seat& seat = m_seats[client];
        const Latency waiting = now - std::min(seat.waitingSince.load(), now);
        m_slowest = std::max(m_slowest, waiting);
        // Once the run is over, the picture stays as it was at the end.
        if (m_over.stop_requested()) {
            continue;
        }
        if (seat.host->backAt() > now) {
            own.clients[client] = Doing::Down;
        } else if (seat.host->rebuilding > 0) {
            own.clients[client] = Doing::Rebuilding;
        } else {
            own.clients[client] = waiting > noticeableWait ? Doing::Waiting : seat.last.load();
        }
    }
    m_figures.originCalls = load.calls;
    m_figures.peak = load.peak;
    m_figures.p50 = m_latencies.percentile(0.5);
    m_figures.p99 = m_latencies.percentile(0.99);
    own.samples.push_back({frame.elapsed, load.recentPeak, std::exchange(m_slowest, {}), m_figures});
    own.marks = m_marks;
    frame.plainHits += std::exchange(m_plainHits, 0);
    frame.lateHits += std::exchange(m_lateHits, 0);
}

} // namespace herdlock::ops::lab
