#pragma once

#include "herdlock/guard/guard.h"
#include "herdlock/guard/lock_token.h"
#include "herdlock/guard/strategy.h"

#include <atomic>
#include <thread>

namespace herdlock {

/// One key under one policy on one server.
struct Subject {
    /// Fails if the server could not hold the key or its lock.
    static Result<Subject> of(std::shared_ptr<Store> store, std::shared_ptr<Clock> clock, Terms terms,
                              std::string_view key);

    std::shared_ptr<Store> store;
    std::shared_ptr<Clock> clock;
    Terms terms;
    std::string key;
    std::string lock;
};

/// Whoever has a key's lock: takes it, renews it, and ends it in one of three ways. Not thread-safe.
class Holder {
public:
    /// Writes the lock if some condition holds.
    using Seize = std::function<Result<bool>(const Write& lock)>;

    /// Null if somebody else has the lock.
    static Result<std::unique_ptr<Holder>> acquire(const Subject& subject);
    /// The same, with another condition than "there is no lock".
    static Result<std::unique_ptr<Holder>> acquire(const Subject& subject, const Seize& seize);

    Holder(Subject subject, LockToken token, Instant acquired);
    Holder(const Holder&) = delete;
    Holder& operator=(const Holder&) = delete;
    ~Holder() { release(); }

    [[nodiscard]] std::stop_token stopToken() const { return m_stop.get_token(); }
    [[nodiscard]] bool isLost() const { return m_lost; }

    /// Runs the generator until it returns; `cancel` reaches it through its stop token.
    Result<Value> generate(const Generator& generator, const std::stop_token& cancel);

    Result<Published> publish(const Value& value);
    void fail();
    void release();

private:
    void keepAlive(const std::stop_token& ended);
    Result<bool> renew();
    Result<Published> publishInSteps(const Write& write);
    Result<bool> writeIfStillHolder(const Write& write);
    Result<bool> removeLock();
    /// Stops the renewals. False if the lease had already ended.
    bool end();

    Subject m_subject;
    LockToken m_token;
    Value m_lockValue;
    Instant m_acquired;
    std::stop_source m_stop;
    std::atomic<bool> m_lost = false;
    std::jthread m_renewer;
};

/// Calls a generator, and turns whatever it throws into an error.
Result<Value> runGenerator(const Generator& generator, const std::stop_token& stop);

} // namespace herdlock
