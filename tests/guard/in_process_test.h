#pragma once

#include "herdlock/guard/guard.h"
#include "herdlock/store/either_stop.h"
#include "tests/support/faulty_store.h"
#include "tests/support/manual_clock.h"
#include "tests/support/test_cache.h"

namespace herdlock::test {

/// A generator that signs in, and then waits until the test lets it answer. Copies share all that.
class Origin {
public:
    explicit Origin(Result<Value> answer) : m_answer(std::move(answer)) {}

    Result<Value> operator()(const std::stop_token& stop) const {
        ++m_state->calls;
        const EitherStop woken(m_state->opened.get_token(), stop);
        systemClock()->sleepFor(2min, woken.token());
        return m_state->opened.stop_requested() ? m_answer
                                                : failure(ErrorCode::Cancelled, "The origin was stopped.");
    }

    [[nodiscard]] int calls() const { return m_state->calls; }
    void awaitCalls(int count) const {
        await([&] { return calls() >= count; }, "a call to the origin");
    }
    void open() const { m_state->opened.request_stop(); }

private:
    struct State {
        std::atomic<int> calls = 0;
        std::stop_source opened;
    };

    Result<Value> m_answer;
    std::shared_ptr<State> m_state = std::make_shared<State>();
};

inline Generator always(const Result<Value>& answer) {
    return [answer](const std::stop_token&) { return answer; };
}

/// A test of the threads of one host, whose time stands still and whose store can be made to fail.
class InProcessTest : public OnEachServer {
protected:
    using OnEachServer::OnEachServer;
    using Source = Fetched::Source;
    using Pending = std::future<Result<Fetched>>;

    void prepare() override {
        m_store = std::make_shared<FaultyStore>(cache().store());
        m_clock = std::make_shared<ManualClock>();
        m_host = hostOn(m_store, m_clock);
    }

    FaultyStore& store() { return *m_store; }
    ManualClock& clock() { return *m_clock; }
    const std::shared_ptr<Client>& host() { return m_host; }
    Guard anotherHost(const Policy& policy = {}) {
        return Guard(hostOn(cache().store(), std::make_shared<ManualClock>()), policy);
    }

    static Pending start(const Guard& guard, const Generator& generator, const std::string& key = "hot",
                         const std::stop_token& cancel = {}) {
        return std::async(std::launch::async, [=] { return guard.fetch(key, generator, cancel); });
    }

private:
    std::shared_ptr<FaultyStore> m_store;
    std::shared_ptr<ManualClock> m_clock;
    std::shared_ptr<Client> m_host;
};

} // namespace herdlock::test
