#pragma once

#include "training/lab/frame.h"

#include <functional>
#include <mutex>

namespace herdlock::ops::lab {

/// One run of the lab, on a private server of its own.
class Experiment {
public:
    using Watcher = std::function<void(const Frame&)>;

    explicit Experiment(Setup setup) : m_setup(std::move(setup)) {}

    /// Once only. `watcher` sees ten frames a second. When this returns, no thread or server is left, and the
    /// result is the last frame, even of a run that `stop` cut short.
    Result<Frame> run(const Watcher& watcher, const std::stop_token& stop);
    /// In every lane. Any thread may call it.
    void make(Trouble trouble);

private:
    class Stage;

    std::vector<Trouble> takeTroubles(Millis elapsed);

    const Setup m_setup;
    std::mutex m_mutex;
    std::vector<ScheduledTrouble> m_cues = m_setup.script;
};

} // namespace herdlock::ops::lab
