#pragma once

#include "monitor/session/session.h"

namespace herdlock::ops {

/// Decides whether a sweep is worth its cost, and whether it is to give a forecast. While every change is
/// heard, sweeps only catch what the stream cannot tell. Thread-safe.
class SweepSchedule {
public:
    enum class Due { Nothing, Sweep, SweepWithForecast };

    /// `session` must outlive it.
    explicit SweepSchedule(const Session& session) : m_session(session) {}

    /// Takes what is due for done. `hearsAll` says that new locks are found without a sweep.
    Due take(bool hearsAll);
    void requestSweep();
    /// Within a few seconds, however often it is asked for.
    void requestSweepSoon();
    void requestForecast();

private:
    const Session& m_session;
    std::mutex m_mutex;
    std::optional<Instant> m_swept;
    std::optional<Instant> m_forecast;
    bool m_isWantedSoon = false;
    std::uint64_t m_changesAtForecast = 0;
    QStringList m_rules; ///< What decided at the last sweep which names are locks.
};

} // namespace herdlock::ops
