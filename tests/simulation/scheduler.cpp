#include "tests/simulation/scheduler.h"

#include <thread>

namespace herdlock::simulation {
namespace {

void await(sem_t& turn) {
    while (sem_wait(&turn) != 0) {
    }
}

} // namespace

class Scheduler::Thread final : public Worker {
public:
    Thread(Scheduler& scheduler, Task& task, std::function<void(const std::stop_token&)> work)
        : m_scheduler(scheduler),
          m_task(task),
          m_thread([&scheduler, &task, work = std::move(work)](const std::stop_token& stop) mutable {
              await(task.turn);
              // What the work captured goes here too, while it is this thread's turn.
              std::exchange(work, nullptr)(stop);
              task.ended.request_stop();
              sem_post(&scheduler.pickNext().turn);
          }) {}

    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;

    ~Thread() override {
        m_thread.request_stop();
        // Never for ever, so that time moves on and a wait without end shows.
        while (m_scheduler.sleepFor(1h, m_task.ended.get_token())) {
        }
    }

private:
    Scheduler& m_scheduler;
    Task& m_task;
    std::jthread m_thread;
};

Scheduler::Scheduler(std::uint64_t seed) : m_dice(seed) {}

bool Scheduler::sleepUntil(Instant wake, const std::stop_token& stop) {
    Task& self = *m_running;
    self.wake = wake;
    self.stop = stop;
    if (Task& next = pickNext(); &next != &self) {
        sem_post(&next.turn);
        await(self.turn);
    }
    return !stop.stop_requested();
}

std::unique_ptr<Worker> Scheduler::start(std::function<void(const std::stop_token&)> work) {
    Task& task = m_tasks.emplace_back(actor());
    task.actor.number = m_tasks.size() - 1;
    return std::make_unique<Thread>(*this, task, std::move(work));
}

Instant Scheduler::readyAt(const Task& task) {
    if (task.ended.stop_requested()) {
        return Instant::max();
    }
    return std::max(task.stop.stop_requested() ? m_now : task.wake, m_pausedUntil[task.actor.host]);
}

Scheduler::Task& Scheduler::pickNext() {
    if (readyAt(*m_running) <= m_now && roll(m_stickiness)) {
        return *m_running;
    }
    for (std::vector<Task*> ready;;) {
        Instant soonest = Instant::max();
        for (Task& task : m_tasks) {
            const Instant at = readyAt(task);
            soonest = std::min(soonest, at);
            if (at <= m_now) {
                ready.push_back(&task);
            }
        }
        if (!ready.empty()) {
            m_running = ready[m_dice() % ready.size()];
            return *m_running;
        }
        m_now = soonest;
        onTimeMoved();
    }
}

} // namespace herdlock::simulation
