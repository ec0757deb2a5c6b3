#include "herdlock/guard/background.h"

namespace herdlock {

std::shared_ptr<Background::Berth> Background::reserve(std::size_t cap) {
    std::list<Job> finished; // Their threads are joined after the mutex is free again.
    const std::scoped_lock lock(m_mutex);
    for (auto next = m_jobs.begin(); next != m_jobs.end();) {
        if (const auto job = next++; job->berth.expired()) {
            finished.splice(finished.end(), m_jobs, job);
        }
    }
    if (m_jobs.size() >= cap) {
        return nullptr;
    }
    Job& job = m_jobs.emplace_back();
    auto berth = std::make_shared<Berth>(Berth{job.worker});
    job.berth = berth;
    return berth;
}

void Background::start(const std::shared_ptr<Berth>& berth, Clock& clock,
                       std::function<void(const std::stop_token&)> job) {
    auto worker = clock.start([berth, job = std::move(job),
                               closing = m_closing.get_token()](const std::stop_token&) { job(closing); });
    const std::scoped_lock lock(m_mutex);
    berth->worker = std::move(worker);
}

} // namespace herdlock
