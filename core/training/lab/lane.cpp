#include "training/lab/lane.h"

#include "herdlock/guard/client.h"
#include "herdlock/guard/strategy.h"
#include "herdlock/store/either_stop.h"
#include "herdlock/store/text.h"
#include "training/lab/classic_lock.h"
#include "training/lab/recorded_store.h"

#include <QRandomGenerator>
#include <QScopeGuard>

namespace herdlock::ops::lab {
namespace {

constexpr double labJitter = 0.5;

} // namespace

Lane::Lane(const Setup& setup, const LaneSpec& spec, std::shared_ptr<Store> cache, Clock& clock,
           std::stop_token over)
    : m_setup(setup), m_spec(spec), m_cache(std::move(cache)), m_clock(clock), m_over(std::move(over)) {
    for (std::size_t client = 0; std::cmp_less_equal(client, setup.clients); ++client) {
        m_hosts.push_back(std::make_shared<Host>(
            client, std::make_shared<RecordedStore>(m_cache, m_recording, client), m_clock, m_over));
    }
}

ClientActivity Lane::ClientState::worst() const {
    if (hasFailed || longestWait > longWait) {
        return hasFailed ? ClientActivity::Failed : ClientActivity::Late;
    }
    if (gotNothing) {
        return ClientActivity::Empty;
    }
    return longestWait > 0ms ? ClientActivity::Waiting : ClientActivity::Served;
}

Policy Lane::policy() const {
    const bool refreshes = m_spec.defence == Defence::Early || m_spec.defence == Defence::XFetch;
    return {.strategy = strategyNamed(LaneSpec{m_spec.defence}.name().toStdString()).value_or(Strategy::Wait),
            .ttl = m_setup.ttl,
            .refreshAt = refreshes ? m_setup.refreshAt : 0ms,
            .lease = m_setup.lease,
            .waitLimit = m_setup.timeout,
            .jitter = m_spec.jitter ? labJitter : 0,
            // Left to measure it, only the few hosts that ever rebuild would know.
            .cost = m_setup.originTime};
}

Result<void> Lane::fill() {
    QRandomGenerator random(m_setup.seed);
    Result<void> filled;
    for (int key = 0; filled && key < m_setup.keys; ++key) {
        const double share = 1 - (policy().jitter * random.generateDouble());
        const auto ttl = std::chrono::ceil<Millis>(m_setup.firstExpiry() * share);
        filled = m_cache->set(keyNumbered(key), {"0", ttl});
        m_recording.setCached(key, ttl);
    }
    return filled;
}

void Lane::begin(Instant start) {
    m_start = start;
    m_recording.begin(start);
    while (std::cmp_less(m_clients.size(), m_setup.clients)) {
        m_clients.push_back({Arrivals(m_setup, m_clients.size(), start)});
    }
    if (m_spec.defence == Defence::Updater) {
        const std::shared_ptr<Host>& host = m_hosts.back();
        Updater& updater = m_updater.emplace(std::make_shared<Client>(host), policy(), observer(),
                                             static_cast<unsigned>(m_setup.updaterThreads()));
        for (int key = 0; key < m_setup.keys; ++key) {
            // The setup has been checked, so the interval is sound.
            std::ignore = updater.keep(keyNumbered(key), m_setup.ttl - m_setup.refreshAt,
                                       std::bind_front(&Lane::rebuild, this, std::ref(*host)));
        }
    }
}

Observer Lane::observer() {
    return [this](const Observation& seen) {
        if (!m_over.stop_requested() &&
            (seen.event == Event::Generated || seen.event == Event::Refreshed || seen.event == Event::Fenced)) {
            const std::scoped_lock lock(m_mutex);
            ++(seen.event == Event::Fenced ? m_figures.fenced : m_figures.stored);
        }
    };
}

Lane::Reader Lane::readerOn(const std::shared_ptr<Host>& host) {
    const Generator generator = std::bind_front(&Lane::rebuild, this, std::ref(*host));
    if (m_spec.defence == Defence::Classic) {
        const auto beforeExpire = [this, host] {
            if (const std::scoped_lock lock(m_mutex);
                !m_forNextHolders.empty() && m_forNextHolders.front() == Trouble::Kill) {
                strike(*host);
            }
        };
        return [this, generator,
                classic = ClassicLock{*host, m_clock, policy(), beforeExpire}](const std::string& key) {
            auto fetched = classic.fetch(key, generator, m_over);
            if (fetched && fetched->source == Fetched::Source::Generated && !m_over.stop_requested()) {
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

    const auto leave = qScopeGuard([&] { --host.rebuilding; });
    strike(host);
    lock.unlock();
    if (host.isDead() || m_over.stop_requested()) {
        return failure(ErrorCode::GeneratorFailed, std::string());
    }
    ++host.rebuilds;
    m_recording.note(host.number, Step::Kind::CallsOrigin);
    const auto call = m_origin.call(ended.token());
    host.sitOutStall();
    if (!host.isDead() && !m_over.stop_requested()) {
        m_recording.note(host.number, call ? Step::Kind::OriginAnswers : Step::Kind::OriginFails);
    }
    return call.map([](int number) { return Value(std::to_string(number)); });
}

void Lane::make(Trouble trouble, Millis lasts) {
    for (int key = 0; trouble == Trouble::Expire && key < m_setup.keys; ++key) {
        // With the server down there is nothing to expire.
        std::ignore = m_cache->remove(keyNumbered(key));
        m_recording.setCached(key, 0ms);
    }
    if (trouble == Trouble::StopServer) {
        m_recording.noteOutage(lasts);
    }
    if (trouble == Trouble::FailOrigin) {
        m_origin.failUntil(m_clock.now() + lasts);
    }
    const std::scoped_lock lock(m_mutex);
    if (trouble != Trouble::Kill && trouble != Trouble::Stall) {
        m_marks.push_back({trouble, m_clock.since(m_start), lasts});
        return;
    }
    if (std::ranges::count(m_forNextHolders, trouble) == 0) {
        m_forNextHolders.push_back(trouble);
    }
    const auto holder = std::ranges::find_if(
        m_hosts, [this](const auto& host) { return host->rebuilding > 0 && host->backAt() <= m_clock.now(); });
    if (holder != m_hosts.end()) {
        strike(**holder);
    }
}

void Lane::strike(Host& host) {
    if (m_forNextHolders.empty() || host.isDead()) {
        return;
    }
    const Trouble trouble = m_forNextHolders.front();
    constexpr Millis restartTime = 1s;
    const Capabilities server = m_cache->capabilities();
    // Long enough for the lease to run out, and for a successor to finish first.
    const Millis stall =
        std::max(m_setup.lease, server.shortestLease) + 2 * server.tick + m_setup.originTime + 1s;
    if (trouble == Trouble::Kill) {
        host.kill(m_clock.now() + restartTime);
    } else {
        host.stall(m_clock.now() + stall);
    }
    m_marks.push_back({trouble, m_clock.since(m_start), trouble == Trouble::Kill ? 0ms : stall});
    m_recording.note(host.number, trouble == Trouble::Kill ? Step::Kind::Killed : Step::Kind::Stalled);
    m_forNextHolders.pop_front();
}

void Lane::play(std::size_t client) {
    Host& host = *m_hosts[client];
    const Reader read = readerOn(m_hosts[client]);
    std::unique_lock lock(m_mutex);
    for (ClientState& state = m_clients[client]; state.arrivals[0].due < m_start + m_setup.duration;
         state.arrivals.pop()) {
        const auto [due, key] = state.arrivals[0];
        lock.unlock();
        if (!m_clock.sleepUntil(std::max(due, host.backAt()), m_over)) {
            return;
        }
        const int rebuilds = host.rebuilds;
        host.beginRequest();
        m_recording.beginRequest(client, key);
        const auto fetched = read(keyNumbered(key));
        lock.lock();
        if (m_over.stop_requested()) {
            return;
        }
        record(client, host.isDead() ? failure(ErrorCode::Cancelled, std::string()) : fetched,
               host.rebuilds != rebuilds);
        host.endRequest();
    }
}

void Lane::record(std::size_t client, const Result<Fetched>& fetched, bool rebuilt) {
    ClientState& state = m_clients[client];
    const Instant now = m_clock.now();
    const Latency latency = now - state.arrivals[0].due;
    const bool wasHeld = state.arrivals[0].due < state.heldUntil;
    const bool waited = fetched && fetched->source == Fetched::Source::Waited;
    ++m_figures.requests;
    m_figures.rebuilt += rebuilt ? 1 : 0;
    m_figures.waited += waited || (wasHeld && state.heldByWaiting) ? 1 : 0;
    m_latencies.add(latency);
    m_slowest = std::max(m_slowest, latency);
    state.last = ClientActivity::Served;
    if (!fetched) {
        const bool empty = fetched.error().code == ErrorCode::NotFound;
        ++(empty ? m_figures.empty : m_figures.errors);
        state.last = empty ? ClientActivity::Empty : ClientActivity::Failed;
        (empty ? state.gotNothing : state.hasFailed) = true;
        m_recording.note(client, empty ? Step::Kind::GetsNothing : Step::Kind::Fails);
    } else if (waited) {
        m_recording.note(client, Step::Kind::Wakes);
    }
    // A plain hit that is slow is the machine's doing, and no strategy's.
    if (waited || rebuilt || state.last == ClientActivity::Failed) {
        state.longestWait = std::max(state.longestWait, latency);
    }
    if (!fetched || waited || rebuilt) {
        state.heldUntil = now;
        state.heldByWaiting = waited;
    } else if (!wasHeld) {
        ++m_plainHits;
        m_lateHits += latency > longestHit ? 1 : 0;
    }
}

ClientActivity Lane::activityOf(std::size_t client, Instant now) const {
    constexpr Millis noticeableWait = 30ms;
    if (m_hosts[client]->backAt() > now) {
        return ClientActivity::Down;
    }
    const auto wait = now - m_clients[client].arrivals[0].due;
    if (wait > longWait) {
        return ClientActivity::Late;
    }
    if (m_hosts[client]->rebuilding > 0) {
        return ClientActivity::Rebuilding;
    }
    return wait > noticeableWait ? ClientActivity::Waiting : m_clients[client].last;
}

void Lane::sample(Frame& frame, LaneFrame& own) {
    const OriginModel::Load load = m_origin.read();
    const Instant now = m_start + frame.elapsed;
    const bool over = m_over.stop_requested();
    const std::scoped_lock lock(m_mutex);
    Figures figures = m_figures;
    // Requests without an answer count their wait so far. Leaving them out would hide the worst of an overload.
    Latencies latencies = m_latencies;
    Scene scene{.steps = m_recording.takeSteps(), .cache = m_recording.state()};
    own.worst.clear();
    for (std::size_t client = 0; client < m_clients.size(); ++client) {
        ClientState& state = m_clients[client];
        Arrivals& arrivals = state.arrivals;
        const std::size_t open = arrivals.dueBefore(now);
        // Until the last sample, a long queue is only probed, or measuring would become the load.
        const std::size_t step = over ? 1 : 1 + open / 32;
        for (std::size_t place = 0; place < open; place += step) {
            latencies.add(now - arrivals[place].due, static_cast<int>(std::min(step, open - place)));
        }
        figures.unfinished += static_cast<int>(open);
        m_slowest = std::max<Latency>(m_slowest, now - arrivals[0].due);
        if (now - arrivals[0].due > longWait) {
            state.longestWait = std::max<Latency>(state.longestWait, now - arrivals[0].due);
        }
        figures.slowUsers += state.longestWait > longWait ? 1 : 0;
        own.worst.push_back(state.worst());
        // The picture stays as it was at the end.
        scene.clients.push_back(over && !own.samples.empty() ? own.samples.back().scene->clients[client]
                                                             : activityOf(client, now));
    }
    figures.requests += figures.unfinished;
    figures.originCalls = load.calls;
    figures.peak = load.peak;
    figures.p50 = latencies.percentile(0.5);
    figures.p99 = latencies.percentile(0.99);
    own.samples.push_back({frame.elapsed, load.recentPeak, std::exchange(m_slowest, {}), figures,
                           std::make_shared<const Scene>(std::move(scene))});
    own.marks = m_marks;
    own.forNextHolder =
        over || m_forNextHolders.empty() ? std::nullopt : std::optional(m_forNextHolders.front());
    frame.plainHits += std::exchange(m_plainHits, 0);
    frame.lateHits += std::exchange(m_lateHits, 0);
}

} // namespace herdlock::ops::lab
