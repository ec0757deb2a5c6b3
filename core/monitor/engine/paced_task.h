#pragma once

#include "monitor/session/session.h"

namespace herdlock::ops {

/// The one loop in which a cache is read again and again. Between two runs it rests so long that the work keeps
/// to its part of the session's load limit. One thread calls repeat(), and any may call the rest.
class PacedTask {
public:
    /// What a task is for. That decides its part of the limit, and its pace in the background.
    enum class Part { Unpaced, Figures, Sweeps, ShownPage, LockPolls };
    /// Gives the least time to rest, or nothing to end the loop.
    using Work = std::function<std::optional<Millis>(const std::stop_token&)>;

    /// `session` must outlive it.
    PacedTask(const Session& session, Part part) : m_session(session), m_part(part) {}

    /// Blocks until `stop` fires or the work ends it. The first run starts at once.
    void repeat(const Work& work, const std::stop_token& stop);

    /// Does nothing while a run is under way.
    void endRest();
    /// Has a run start now, or right after the one that is under way.
    void runAgain();
    /// Asks a run that is under way to stop. The next starts at once, or else after its rest.
    void interrupt(bool restarts = true);
    /// No run starts while it is paused.
    void setPaused(bool paused);
    /// After the last run.
    [[nodiscard]] Millis rest() const;

private:
    /// Gives the token that interrupt() fires. Nothing once `stop` has fired.
    std::optional<std::stop_token> awaitStart(const std::stop_token& stop);
    void change(const std::function<void()>& edit);
    [[nodiscard]] Millis restUnlocked() const;

    const Session& m_session;
    const Part m_part;

    mutable std::mutex m_mutex;
    std::stop_source m_changed;
    std::stop_source m_interrupted;
    bool m_isDue = true;
    bool m_isRunning = false;
    bool m_isPaused = false;
    Instant m_ended;
    std::chrono::nanoseconds m_cost{};
    Millis m_leastRest = 1s;
};

/// Calls `look` twice a second until it returns false, or until it has been called `time` after the end of its
/// first call.
void repeatFor(const Session& session, Millis time, const std::function<bool()>& look);

} // namespace herdlock::ops
