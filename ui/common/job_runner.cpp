#include "ui/common/job_runner.h"

namespace herdlock::ui {

void Job::post(std::function<void()> news) {
    send([self = shared_from_this(), news = std::move(news)] {
        if (!self->m_dropped) {
            news();
        }
    });
}

void Job::send(std::function<void()> call) {
    const std::scoped_lock lock(m_mutex);
    if (m_runner != nullptr) {
        QMetaObject::invokeMethod(m_runner, std::move(call), Qt::QueuedConnection);
    }
}

JobRunner::~JobRunner() {
    drop();
    if (m_running) {
        const std::scoped_lock lock(m_running->m_mutex);
        m_running->m_runner = nullptr;
    }
}

void JobRunner::requestStop() {
    m_pendingIsStopped = true;
    if (m_running) {
        m_running->m_stop.request_stop();
    }
}

void JobRunner::drop() {
    requestStop();
    m_pending = nullptr;
    if (m_running) {
        m_running->m_dropped = true;
    }
}

void JobRunner::enqueue(Task task) {
    drop();
    m_pending = std::move(task);
    m_pendingIsStopped = false;
    startPending();
}

void JobRunner::startPending() {
    if (m_running || !m_pending) {
        return;
    }
    m_running = std::make_shared<Job>(this, m_pool);
    if (m_pendingIsStopped) {
        m_running->m_stop.request_stop();
    }
    m_pool.start([this, job = m_running, task = std::exchange(m_pending, nullptr)] {
        job->send([this, job, deliver = task(*job)] {
            m_running.reset();
            startPending();
            if (!job->m_dropped) {
                deliver();
            }
        });
    });
}

} // namespace herdlock::ui
