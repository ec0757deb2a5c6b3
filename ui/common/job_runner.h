#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>

namespace herdlock::ui {

/// What running work may ask of its runner. Thread-safe.
class Job : public std::enable_shared_from_this<Job> {
public:
    Job(QObject* runner, QThreadPool& pool) : m_runner(runner), m_pool(pool) {}

    [[nodiscard]] std::stop_token stopToken() const { return m_stop.get_token(); }
    /// Calls `news` on the GUI thread, unless the job has been dropped by then.
    void post(std::function<void()> news);

    /// For a result so large that freeing it would stall the GUI thread: that too is left to a worker.
    template <class T>
    [[nodiscard]] std::shared_ptr<const T> shareLarge(std::unique_ptr<T> result) const {
        return {result.release(), [&pool = m_pool](const T* done) { pool.start([done] { delete done; }); }};
    }

private:
    friend class JobRunner;
    void send(std::function<void()> call);

    std::mutex m_mutex;
    QObject* m_runner; ///< Null once the runner has gone.
    QThreadPool& m_pool;
    std::stop_source m_stop;
    bool m_dropped = false; ///< GUI thread only.
};

/// The bridge from the GUI thread to code that blocks. It runs one job at a time, and the newest request wins.
///
/// Each concern has a runner of its own, so that a scan never delays a release, and a write is never
/// superseded. Destroying a runner does not wait for its job: the work must own what it uses.
class JobRunner : public QObject {
    Q_OBJECT

public:
    explicit JobRunner(QThreadPool& pool, QObject* parent = nullptr) : QObject(parent), m_pool(pool) {}
    ~JobRunner() override;

    /// Calls `work(job)` on a worker, then `done(result)` here. Drops the job before it.
    template <class Work, class Done>
    void run(Work work, Done done) {
        enqueue([work = std::move(work), done = std::move(done)](Job& job) mutable -> std::function<void()> {
            auto result = std::make_shared<std::invoke_result_t<Work, Job&>>(work(job));
            return [done, result] { done(std::move(*result)); };
        });
    }

    /// The same for work that has no result, or that posts its results as they come.
    template <class Work>
    void start(Work work) {
        enqueue([work = std::move(work)](Job& job) mutable -> std::function<void()> {
            work(job);
            return [] {};
        });
    }

    [[nodiscard]] bool isBusy() const { return m_pending || (m_running && !m_running->m_dropped); }
    /// Asks the job to stop. Its result still arrives.
    void requestStop();
    /// Asks the job to stop, and discards its result.
    void drop();

private:
    /// Does the work, and gives the call that delivers its result.
    using Task = std::function<std::function<void()>(Job&)>;

    void enqueue(Task task);
    void startPending();

    QThreadPool& m_pool;
    std::shared_ptr<Job> m_running;
    Task m_pending;
    bool m_pendingIsStopped = false;
};

} // namespace herdlock::ui
