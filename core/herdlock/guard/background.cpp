#include "herdlock/guard/background.h"

namespace herdlock {

std::shared_ptr<Background::WorkerSlot> Background::reserve(std::size_t cap) {
    std::list<Job> finished; // Their threads are joined after the mutex is free again.
    const std::scoped_lock lock(m_mutex);
    for (auto next = m_jobs.begin(); next != m_jobs.end();) {
        if (const auto job = next++; job->slot.expired()) {
            finished.splice(finished.end(), m_jobs, job);
        }
    }
    if (m_jobs.size() >= cap) {
        return nullptr;
    }
    Job& job = m_jobs.emplace_back();
    auto slot = std::make_shared<WorkerSlot>(WorkerSlot{job.worker});
    job.slot = slot;
    return slot;
}

void Background::start(const std::shared_ptr<WorkerSlot>& slot, Clock& clock,
                       std::function<void(const std::stop_token&)> job) {
    auto worker = clock.start([slot, job = std::move(job),
                               closing = m_closing.get_token()](const std::stop_token&) { job(closing); });
    const std::scoped_lock lock(m_mutex);
    slot->worker = std::move(worker);
}

} // namespace herdlock
