#include "training/lab/experiment.h"

#include "herdlock/backend.h"
#include "herdlock/store/either_stop.h"
#include "training/lab/lane.h"
#include "training/lab/machine.h"
#include "training/servers/private_server.h"

#include <sys/resource.h>
#include <unistd.h>

#include <list>
#include <thread>

namespace herdlock::ops::lab {

/// The server, the lanes and their threads.
class Experiment::Stage {
public:
    Stage(const Setup& setup, std::unique_ptr<PrivateServer> server)
        : m_setup(setup), m_server(std::move(server)) {}
    Q_DISABLE_COPY_MOVE(Stage)
    ~Stage() { finish(); }

    /// The clients exist, and the keys are cached, before the clock starts.
    Result<void> open() {
        Result<void> ready;
        for (const LaneSpec& spec : m_setup.lanes) {
            Url url = m_server->url();
            // A busy machine must not pass for an outage, in which every client goes to the origin.
            url.timeout = std::max(url.timeout, m_setup.timeout);
            url.prefix = "lane" + std::to_string(m_lanes.size()) + ":";
            ready = ready.and_then([&] { return Backend::open(url); }).map([&](const Backend& backend) {
                addClients(m_lanes.emplace_back(m_setup, spec, backend.store, m_clock, m_over.get_token()));
            });
        }
        for (Lane& lane : m_lanes) {
            ready = ready.and_then([&] { return lane.fill(); });
        }
        return ready.map([this] {
            // Waking the clients takes a while, which is no strategy's fault.
            m_start = m_clock.now() + 100us * std::ssize(m_clients);
            m_end = m_start + m_setup.duration;
            std::ranges::for_each(m_lanes, [this](Lane& lane) { lane.begin(m_start); });
            m_go.request_stop();
            m_clock.sleepUntil(m_start, {});
        });
    }

    /// False once the run is over.
    bool awaitSample(const std::stop_token& stop) {
        constexpr Millis pause = 100ms;
        const Instant next = m_start + (m_clock.since(m_start) / pause + 1) * pause;
        return m_clock.sleepUntil(std::min(next, m_end), stop) && m_clock.now() < m_end && !m_outOfThreads;
    }

    void make(Trouble trouble) {
        constexpr Millis outage = 3s;
        Millis lasts{};
        if (trouble == Trouble::StopServer) {
            m_server->kill();
            lasts = outage;
            m_restartAt = m_clock.now() + outage;
        } else if (trouble == Trouble::FailOrigin) {
            // So that every strategy meets it.
            lasts = m_setup.ttl + m_setup.originTime;
        }
        std::ranges::for_each(m_lanes, [&](Lane& lane) { lane.make(trouble, lasts); });
    }

    Result<void> tendServer() {
        if (m_clock.now() < m_restartAt) {
            return {};
        }
        m_restartAt = Instant::max();
        return m_server->restart();
    }

    void sample(Frame& frame) {
        frame.elapsed = std::chrono::floor<Millis>(
            (m_over.stop_requested() ? m_end : std::min(m_clock.now(), m_end)) - m_start);
        for (std::size_t place = 0; Lane & lane : m_lanes) {
            lane.sample(frame, frame.lanes[place++]);
        }
    }

    /// False if some client could not start a thread that its guard needed.
    bool finish() {
        // Rounded up, so that every request that is answered has come due.
        m_end = std::min(m_end, m_start + m_clock.since(m_start) + 1ms);
        m_over.request_stop();
        m_clients.clear();
        return !m_outOfThreads;
    }

private:
    void addClients(Lane& lane) {
        for (std::size_t client = 0; std::cmp_less(client, m_setup.clients); ++client) {
            m_clients.emplace_back([this, &lane, client] {
                // When a stampede ends, hundreds of clients want the processor at once. The window must come
                // first.
                constexpr int niceness = 15;
                setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), niceness);
                m_clock.sleepFor(24h, EitherStop(m_go.get_token(), m_over.get_token()).token());
                try {
                    if (m_go.stop_requested()) {
                        lane.play(client);
                    }
                } catch (const std::system_error&) {
                    m_outOfThreads = true;
                }
            });
        }
    }

    const Setup& m_setup;
    const std::shared_ptr<Clock> m_time = systemClock();
    Clock& m_clock = *m_time;
    std::unique_ptr<PrivateServer> m_server;
    std::stop_source m_go;
    std::stop_source m_over;
    Instant m_start;
    Instant m_end;
    Instant m_restartAt = Instant::max();
    std::atomic<bool> m_outOfThreads = false;
    std::list<Lane> m_lanes;
    std::vector<std::jthread> m_clients;
};

Result<Frame> Experiment::run(const Watcher& watcher, const std::stop_token& stop) try {
    auto server = m_setup.check().and_then([this] { return checkMachine(m_setup); }).and_then([this] {
        return PrivateServer::start(m_setup.backend);
    });
    if (!server) {
        return failure(server);
    }
    Stage stage(m_setup, std::move(*server));
    Frame frame = Frame::of(m_setup);
    Result<void> sound = stage.open();
    for (bool going = true; sound && going; sound = stage.tendServer()) {
        std::ranges::for_each(takeTroubles(frame.elapsed), std::bind_front(&Stage::make, &stage));
        if (going = stage.awaitSample(stop); going) {
            stage.sample(frame);
            watcher(frame);
        }
    }
    if (!stage.finish()) {
        return tooManyThreads(m_setup);
    }
    return sound.map([&] {
        stage.sample(frame);
        frame.over = true;
        return std::move(frame);
    });
} catch (const std::system_error&) {
    return tooManyThreads(m_setup);
}

void Experiment::make(Trouble trouble) {
    const std::scoped_lock lock(m_mutex);
    m_cues.push_back({0ms, trouble});
}

std::vector<Trouble> Experiment::takeTroubles(Millis elapsed) {
    const std::scoped_lock lock(m_mutex);
    std::vector<Trouble> due;
    for (const ScheduledTrouble& cue : std::exchange(m_cues, {})) {
        if (cue.at <= elapsed) {
            due.push_back(cue.trouble);
        } else {
            m_cues.push_back(cue);
        }
    }
    return due;
}

} // namespace herdlock::ops::lab
