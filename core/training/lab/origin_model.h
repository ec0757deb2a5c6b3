#pragma once

#include "herdlock/store/clock.h"
#include "training/lab/frame.h"

#include <mutex>

namespace herdlock::ops::lab {

/// A model of a database. Up to its capacity each call takes the origin time. Beyond that all calls share the
/// capacity, so all slow down alike, until they finish or time out. Thread-safe.
class OriginModel {
public:
    struct Load {
        int calls;
        int peak;
        int recentPeak;
    };

    OriginModel(const Setup& setup, Clock& clock) : m_setup(setup), m_clock(clock) {}

    /// Gives the call's number: a later call has read newer data.
    Result<int> call(const std::stop_token& stop);
    /// Calls that end before then fail.
    void failUntil(Instant end);
    /// The recent peak starts again with each reading.
    Load read();

private:
    /// Credits every running call with the work done since the last change.
    void advance();

    const Setup& m_setup;
    Clock& m_clock;
    std::mutex m_mutex;
    Instant m_advanced;
    Latency m_work{}; ///< What a call that had always been running would have got done.
    Instant m_failingUntil;
    int m_running = 0;
    Load m_load{};
};

} // namespace herdlock::ops::lab
