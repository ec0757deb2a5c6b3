#include "tests/simulation/schedule.h"

#include "herdlock/guard/client.h"
#include "herdlock/guard/updater.h"
#include "tests/simulation/referee.h"
#include "tests/support/memory_store.h"
#include "training/lab/relay_store.h"

#include <algorithm>

namespace herdlock::simulation {
namespace {

using Cause = Referee::Cause;

Policy drawPolicy(Scheduler& dice) {
    return {.strategy = dice.oneOf(
                {Strategy::Wait, Strategy::Status, Strategy::Early, Strategy::Early, Strategy::XFetch}),
            .ttl = dice.oneOf({6s, 30s}),
            .refreshAt = 4s,
            .lease = 3s,
            .waitLimit = 8s,
            .longestGeneration = 10s,
            .jitter = dice.oneOf({0.0, 0.5}),
            .outage = dice.oneOf({Outage::GenerateLocally, Outage::GenerateLocally, Outage::Fail}),
            .localGenerations = dice.oneOf({1U, 2U}),
            .backgroundRefreshes = dice.oneOf({0U, 0U, 1U})};
}

/// What all hosts share. Each kind of fault is left out of most schedules, so that it cannot mask the others.
struct World {
    World(std::uint64_t seed, bool tracing)
        : scheduler(std::make_shared<Scheduler>(seed)), referee(dice, *server, policy, seed, tracing) {
        dice.onTimeMoved = [this] { referee.review(Cause::Time); };
        referee.trace("runs on", server->capabilities().keepsFlags ? "memcached" : "Redis");
    }

    double drawOdds(double often) { return dice.oneOf({0.0, 0.0, 0.0, often / 5, often}); }
    std::string drawKey() { return dice.roll(oddsOfB) ? "b" : "a"; }
    Millis drawPause() { return dice.oneOf<Millis>({10ms, 1s, 2500ms, 4500ms, 9s}); }

    std::shared_ptr<Scheduler> scheduler;
    Scheduler& dice = *scheduler;
    std::shared_ptr<Store> server =
        std::make_shared<test::MemoryStore>(dice.oneOf({ServerKind::Redis, ServerKind::Memcached}), scheduler);
    Policy policy = drawPolicy(dice);
    Referee referee;

    double oddsOfB = dice.oneOf({0.0, 0.4});
    double invalidation = dice.oneOf({0.0, 0.15, 0.35});
    double sickOrigin = drawOdds(0.5);
    double nesting = drawOdds(0.5);
    // At each call to the store.
    double pause = dice.oneOf({0.0, 0.02, 0.1});
    double lostMessage = drawOdds(0.1);
    double cutOff = drawOdds(0.05);
    double eviction = drawOdds(0.05);
    double foreignLock = drawOdds(0.01);
};

/// One host's way to the server, where its threads are switched, paused and cut off.
class Network final : public ops::RelayStore {
public:
    explicit Network(World& world) : RelayStore(world.server), m_world(world) {}

private:
    bool relay(std::string_view verb, std::string_view key, const std::function<void()>& deliver) override {
        Referee& referee = m_world.referee;
        meddle();
        if (loses("loses its request to", verb)) {
            return false;
        }
        referee.trace(verb, key);
        deliver();
        referee.review(Cause::Host);
        if (loses("loses the reply to", verb)) {
            return false;
        }
        if (verb == "read") {
            referee.noteRead(key);
        }
        meddle();
        return true;
    }

    bool loses(std::string_view what, std::string_view verb) {
        if (m_dice.roll(m_world.cutOff)) {
            // For the others, a host that never comes back is one that was killed.
            m_cutUntil = m_dice.now() + (m_dice.roll(0.3) ? 1h : m_world.drawPause());
        }
        const bool lost = m_dice.now() < m_cutUntil || m_dice.roll(m_world.lostMessage);
        if (lost) {
            m_world.referee.trace(what, verb);
            m_world.referee.noteCut();
        }
        return lost;
    }

    void meddle() {
        Referee& referee = m_world.referee;
        if (m_dice.roll(m_world.eviction)) {
            const std::string victim = m_dice.oneOf({"", "lock:", "lock:"}) + m_world.drawKey();
            referee.trace("sees the server evict", victim);
            std::ignore = m_world.server->remove(victim);
            referee.review(Cause::Accident);
        }
        if (m_dice.roll(m_world.foreignLock)) {
            referee.trace("sees a classic client try", "an eternal lock");
            std::ignore = m_world.server->add("lock:" + m_world.drawKey(), {"1", std::nullopt});
            referee.review(Cause::Accident);
        }
        if (!m_dice.roll(m_world.pause)) {
            m_dice.yield();
            return;
        }
        const Millis pause = m_world.drawPause();
        const bool wholeHost = m_dice.roll(0.5);
        referee.trace(wholeHost ? "is stopped for" : "stalls for", durationText(pause));
        referee.notePause(pause);
        if (wholeHost) {
            m_dice.pauseHost(m_dice.actor().host, pause);
        }
        m_dice.sleepFor(pause, {});
    }

    World& m_world;
    Scheduler& m_dice = m_world.dice;
    Instant m_cutUntil{};
};

/// An application on one host.
class Application {
public:
    explicit Application(World& world) : m_world(world) {}

    void run() {
        std::optional<Updater> updater;
        if (m_dice.roll(0.1)) {
            const Millis every = m_world.policy.ttl - m_world.policy.refreshAt.value_or(0s);
            if (!updater.emplace(m_client, m_world.policy, m_observer, 1)
                     .keep("a", every, generatorOf("a", 0))) {
                throw std::logic_error("The updater refused its schedule.");
            }
        }
        std::vector<std::unique_ptr<Worker>> threads(m_dice.oneOf({1U, 2U, 3U}));
        std::ranges::generate(
            threads, [this] { return m_dice.start([this](const std::stop_token&) { serveRequests(); }); });
        threads.clear();
        // Gives a background refresh the chance to finish.
        m_dice.sleepFor(m_world.drawPause(), {});
    }

private:
    static constexpr int deepest = 2;

    void serveRequests() {
        for (int requests = m_dice.oneOf({1, 2, 4}); requests > 0; --requests) {
            m_dice.sleepFor(m_dice.oneOf<Millis>({0s, 0s, 0s, 100ms, 1s, 3s}), {});
            const std::string key = m_world.drawKey();
            if (m_dice.roll(m_world.invalidation)) {
                const int version = m_referee.beginInvalidation(key);
                m_referee.endInvalidation(key, version, m_guard.invalidate(key).has_value());
            } else if (m_dice.roll(0.1)) {
                claim(key);
            } else {
                fetch(m_guard, key, 0);
            }
        }
    }

    void fetch(const Guard& guard, const std::string& key, int depth) {
        const auto call = m_referee.beginFetch(key);
        m_referee.endFetch(call, guard.fetch(key, generatorOf(key, depth)));
    }

    void claim(const std::string& key) {
        if (auto lease = m_guard.claim(key).value_or(Claim()).lease) {
            try {
                std::ignore = lease->publish(generatorOf(key, deepest)(lease->stopToken()).value());
            } catch (const std::runtime_error&) {
                lease->fail();
            }
        }
    }

    Generator generatorOf(const std::string& key, int depth) {
        return [this, key, depth](const std::stop_token& stop) -> Result<Value> {
            const std::size_t number = m_referee.beginGeneration(key);
            if (depth < deepest && m_dice.roll(m_world.nesting)) {
                fetch(m_nested, m_dice.oneOf({"a", "b"}), depth + 1);
            }
            const auto work = m_dice.oneOf<Millis>({0s, 0s, 0s, 100ms, 100ms, 1s, 1s, 4s, 9500ms, 15s});
            const bool finished = m_dice.sleepFor(work, m_dice.roll(0.5) ? stop : std::stop_token());
            const bool sick = m_dice.roll(m_world.sickOrigin);
            m_referee.endGeneration(number, sick && !stop.stop_requested());
            if (sick || !finished) {
                throw std::runtime_error(sick ? "The origin is sick." : "The generation was stopped.");
            }
            return std::to_string(number);
        };
    }

    World& m_world;
    Scheduler& m_dice = m_world.dice;
    Referee& m_referee = m_world.referee;
    Observer m_observer = std::bind_front(&Referee::noteEvent, &m_referee);
    std::shared_ptr<Client> m_client =
        std::make_shared<Client>(std::make_shared<Network>(m_world), m_world.scheduler);
    // For generators. It outlives the other guard, whose end waits for those in the background.
    Guard m_nested{m_client, inForeground(m_world.policy), m_observer};
    Guard m_guard{m_client, m_world.policy, m_observer};

    static Policy inForeground(Policy policy) {
        policy.backgroundRefreshes = 0;
        return policy;
    }
};

} // namespace

void play(std::uint64_t seed, bool tracing) {
    World world(seed, tracing);
    world.referee.review(Cause::Time);
    std::vector<std::unique_ptr<Worker>> hosts;
    for (std::size_t host = world.dice.oneOf({2U, 3U}); host > 0; --host) {
        hosts.push_back(world.dice.start([&world, host](const std::stop_token&) {
            world.dice.actor().host = host;
            Application(world).run();
        }));
    }
}

} // namespace herdlock::simulation
