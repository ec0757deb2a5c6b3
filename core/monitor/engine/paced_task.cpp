#include "monitor/engine/paced_task.h"

#include "herdlock/store/either_stop.h"

namespace herdlock::ops {
namespace {

struct Pace {
    double share; ///< Of the limit. What is left over is for the tasks that are too cheap to count.
    Millis restInBackground;
    Millis restIfMetered;
};

Pace paceOf(PacedTask::Part part) {
    switch (part) {
    case PacedTask::Part::Figures:
        return {0, 3s, 30s};
    case PacedTask::Part::Sweeps:
        return {0.5, 20s, 5min};
    case PacedTask::Part::ShownPage:
        return {0.2, 0s, 1h};
    case PacedTask::Part::LockPolls:
        return {0.15, 3s, 10s};
    case PacedTask::Part::Unpaced:
        break;
    }
    return {};
}

} // namespace

void PacedTask::repeat(const Work& work, const std::stop_token& stop) {
    const Clock& clock = *m_session.clock();
    while (const auto interrupted = awaitStart(stop)) {
        const Instant began = clock.now();
        const auto busyBefore = m_session.inspector().load().busy;
        const auto leastRest = work(EitherStop(stop, *interrupted).token());
        const auto busy = m_session.inspector().load().busy - busyBefore;

        const std::scoped_lock lock(m_mutex);
        m_isRunning = false;
        if (!leastRest) {
            return;
        }
        m_ended = clock.now();
        // Other work that overlapped is charged too, but never more than the time that this took.
        m_cost = std::min(busy, m_ended - began);
        m_leastRest = *leastRest;
    }
}

std::optional<std::stop_token> PacedTask::awaitStart(const std::stop_token& stop) {
    Clock& clock = *m_session.clock();
    std::unique_lock lock(m_mutex);
    while (!stop.stop_requested()) {
        const Instant now = clock.now();
        const Instant start = m_isDue ? now : m_ended + restUnlocked();
        if (!m_isPaused && start <= now) {
            m_isDue = false;
            m_isRunning = true;
            m_interrupted = {};
            return m_interrupted.get_token();
        }
        const EitherStop woken(stop, m_changed.get_token());
        // In steps, so that a new limit takes effect in the middle of a long rest.
        const Instant wake = m_isPaused ? now + 1h : std::min(start, now + 1s);
        lock.unlock();
        clock.sleepUntil(wake, woken.token());
        lock.lock();
    }
    return std::nullopt;
}

void PacedTask::change(const std::function<void()>& edit) {
    const std::scoped_lock lock(m_mutex);
    edit();
    std::exchange(m_changed, {}).request_stop();
}

void PacedTask::endRest() {
    change([this] { m_isDue |= !m_isRunning; });
}

void PacedTask::runAgain() {
    change([this] { m_isDue = true; });
}

void PacedTask::interrupt(bool restarts) {
    change([&] {
        m_isDue |= m_isRunning && restarts;
        m_interrupted.request_stop();
    });
}

void PacedTask::setPaused(bool paused) {
    change([&] { m_isPaused = paused; });
}

Millis PacedTask::rest() const {
    const std::scoped_lock lock(m_mutex);
    return restUnlocked();
}

Millis PacedTask::restUnlocked() const {
    const Pace pace = paceOf(m_part);
    const LoadBudget& budget = m_session.budget();
    const double limit = budget.limit;
    const double share =
        (limit - std::min(budget.listening.load(), limit * LoadBudget::mostForListening)) * pace.share;
    return std::max({m_leastRest, share > 0 ? std::chrono::ceil<Millis>(m_cost / share) : 0ms,
                     budget.inBackground ? pace.restInBackground : 0ms,
                     budget.isMetered ? pace.restIfMetered : 0ms});
}

void repeatFor(const Session& session, Millis time, const std::function<bool()>& look) {
    const Clock& clock = *session.clock();
    std::optional<Instant> end;
    const auto work = [&](const std::stop_token&) -> std::optional<Millis> {
        const Instant began = clock.now();
        if (!look() || began >= end.value_or(began + time)) {
            return std::nullopt;
        }
        const Instant now = clock.now();
        const Instant last = end.emplace(end.value_or(now + time));
        return std::clamp(std::chrono::ceil<Millis>(last - now), 0ms, 500ms);
    };
    PacedTask(session, PacedTask::Part::Unpaced).repeat(work, {});
}

} // namespace herdlock::ops
