#pragma once

#include "herdlock/store/inspector.h"
#include "training/demo/local_origin.h"
#include "training/grading/grade.h"
#include "training/servers/private_server.h"

#include <deque>
#include <mutex>

namespace herdlock::ops::lab {

/// A private cache and an origin for one scenario, and the copies of the command that use them. The origin
/// holds each call until it is told to answer. Use it from one thread.
class TestBed {
public:
    using Copies = std::vector<std::size_t>;

    static Result<std::unique_ptr<TestBed>> open(const GradingSetup& setup, const std::stop_token& stop);

    TestBed(const GradingSetup& setup, std::stop_token stop) : m_setup(setup), m_stop(std::move(stop)) {}
    Q_DISABLE_COPY_MOVE(TestBed)
    ~TestBed();

    /// Gives their numbers. If one cannot be started, every wait ends at once, and fault() says why.
    Copies start(int count, std::chrono::seconds ttl);
    void kill(std::size_t copy);
    void setPaused(std::size_t copy, bool paused);
    void stopCache() { m_server->kill(); }

    /// The origin answers the calls that wait, and all later ones, at once.
    void answer() { m_answers = true; }
    void hold() { m_answers = false; }
    /// Its answers are errors.
    void setFailing(bool fails) { m_fails = fails; }

    /// False if it has not come true within `limit`.
    bool await(const std::function<bool()>& condition, Millis limit);
    bool awaitEnd(const Copies& copies, Millis limit) {
        return await([&] { return haveEnded(copies); }, limit);
    }
    void wait(Millis time) {
        await([] { return false; }, time);
    }

    [[nodiscard]] bool haveEnded(const Copies& copies) const;
    /// Of each call of the origin so far, the copy that made it.
    [[nodiscard]] Copies callers() const;
    /// Besides its own. Nothing if the cache does not tell.
    [[nodiscard]] std::optional<std::uint64_t> connections() const;
    [[nodiscard]] const CopyRecord& recordOf(std::size_t copy) const { return m_copies.at(copy).record; }
    [[nodiscard]] std::vector<CopyRecord> records() const;
    [[nodiscard]] Millis elapsed() const;
    [[nodiscard]] bool isOver() const { return m_fault || m_stop.stop_requested(); }
    [[nodiscard]] const std::optional<Error>& fault() const { return m_fault; }

private:
    struct Copy {
        std::unique_ptr<ProcessGroup> group;
        pid_t process = 0;
        CopyRecord record{};
    };
    struct Call {
        std::size_t copy;
        Millis from;
        std::optional<Millis> until{};
    };

    Result<void> launch(std::chrono::seconds ttl);
    LocalOrigin::Reply serve(const LocalOrigin::Request& request);
    void noteEnds();
    void noteEnd(std::size_t copy, const Exit& exit);
    [[nodiscard]] QString outputFile(std::size_t copy, const char* stream) const;
    [[nodiscard]] QString textOfValue(int call) const { return QString("value-%1-%2").arg(call).arg(m_mark); }

    const GradingSetup& m_setup;
    const std::stop_token m_stop;
    const std::shared_ptr<Clock> m_clock = systemClock();
    const Instant m_started = m_clock->now();
    QString m_mark; ///< In every value, so that none can be guessed.
    std::optional<Error> m_fault;
    std::unique_ptr<PrivateServer> m_server;
    std::shared_ptr<Inspector> m_inspector;
    std::deque<Copy> m_copies;
    std::atomic<bool> m_answers = false;
    std::atomic<bool> m_fails = false;
    mutable std::mutex m_mutex;
    std::vector<Call> m_calls;
    std::unique_ptr<LocalOrigin> m_origin;
};

} // namespace herdlock::ops::lab
