#pragma once

#include "herdlock/store/clock.h"

#include <list>
#include <mutex>

namespace herdlock {

/// The threads on which one guard refreshes. Thread-safe.
class Background {
public:
    /// Room for one job, for as long as somebody holds it.
    struct WorkerSlot {
        std::unique_ptr<Worker>& worker;
    };

    Background() = default;
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;
    /// Asks all jobs to stop, and waits for them.
    ~Background() { m_closing.request_stop(); }

    /// Null if `cap` jobs are running.
    std::shared_ptr<WorkerSlot> reserve(std::size_t cap);
    void start(const std::shared_ptr<WorkerSlot>& slot, Clock& clock,
               std::function<void(const std::stop_token&)> job);

private:
    struct Job {
        std::weak_ptr<WorkerSlot> slot;
        std::unique_ptr<Worker> worker;
    };

    std::stop_source m_closing;
    std::mutex m_mutex;
    std::list<Job> m_jobs;
};

} // namespace herdlock
