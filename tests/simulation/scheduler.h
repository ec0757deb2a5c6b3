#pragma once

#include "herdlock/store/clock.h"
#include "tests/simulation/actor.h"

#include <semaphore.h>

#include <deque>
#include <map>
#include <random>

namespace herdlock::simulation {

/// Real threads, of which only one runs at a time. The seed decides which, and time moves only when none can.
/// The thread that makes the scheduler is its first.
class Scheduler final : public Clock {
public:
    explicit Scheduler(std::uint64_t seed);

    [[nodiscard]] Instant now() const override { return m_now; }
    [[nodiscard]] WallTime wallNow() const override { return WallTime(since({})); }
    bool sleepUntil(Instant wake, const std::stop_token& stop) override;
    double chance() override { return static_cast<double>(m_dice() >> 11U) * 0x1p-53; }
    std::unique_ptr<Worker> start(std::function<void(const std::stop_token&)> work) override;

    Actor& actor() { return m_running->actor; }
    void yield() { sleepUntil(m_now, {}); }
    /// As SIGSTOP would, for all its threads.
    void pauseHost(std::size_t host, Millis pause) { m_pausedUntil[host] = m_now + pause; }
    bool roll(double odds) { return chance() < odds; }

    template <class T>
    T oneOf(std::initializer_list<T> choices) {
        return *std::next(choices.begin(), static_cast<std::ptrdiff_t>(m_dice() % choices.size()));
    }

    std::function<void()> onTimeMoved;

private:
    class Thread;
    struct Task {
        explicit Task(Actor notes) : actor(std::move(notes)) { sem_init(&turn, 0, 0); }
        Task(const Task&) = delete;
        Task& operator=(const Task&) = delete;
        ~Task() { sem_destroy(&turn); }

        Actor actor;
        sem_t turn{};
        Instant wake{};
        std::stop_token stop;
        std::stop_source ended;
    };

    [[nodiscard]] Instant readyAt(const Task& task);
    Task& pickNext();

    std::mt19937_64 m_dice;
    double m_stickiness = oneOf({0.0, 0.5, 0.9}); ///< The odds that a thread that can go on does.
    Instant m_now{};
    std::deque<Task> m_tasks;
    Task* m_running = &m_tasks.emplace_back(Actor());
    std::map<std::size_t, Instant> m_pausedUntil;
};

} // namespace herdlock::simulation
