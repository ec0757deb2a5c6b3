#pragma once

#include "herdlock/guard/lock_token.h"
#include "herdlock/guard/subject.h"

namespace herdlock {

/// Whoever has a key's lock: takes it, renews it, and ends it in one of three ways. Not thread-safe.
class Holder {
public:
    /// Writes the lock if some condition holds.
    using Seize = std::function<Result<bool>(const Write& lock)>;

    /// Null if somebody else has the lock.
    static Result<std::unique_ptr<Holder>> acquire(const Subject& subject);
    /// The same, with another condition than "there is no lock".
    static Result<std::unique_ptr<Holder>> acquire(const Subject& subject, const Seize& seize);

    static Lease asLease(std::unique_ptr<Holder> holder) { return Lease(std::move(holder)); }

    Holder(Subject subject, LockToken token, Instant acquired);
    Holder(const Holder&) = delete;
    Holder& operator=(const Holder&) = delete;
    ~Holder() { release(); }

    [[nodiscard]] const Subject& subject() const { return m_subject; }
    [[nodiscard]] std::stop_token stopToken() const { return m_stop.get_token(); }
    [[nodiscard]] bool isLost() const { return m_lost; }
    /// Only changes what is counted.
    void setRefreshing(bool refreshing) { m_refreshing = refreshing; }

    /// Runs the generator until it returns; `cancel` reaches it through its stop token.
    Result<Value> generate(const Generator& generator, const std::stop_token& cancel);

    Result<Published> publish(const Value& value);
    /// With this TTL in place of the policy's.
    Result<Published> publish(const Value& value, Ttl ttl);
    /// Keeps the lock for the back-off.
    void fail(const Error* cause);
    void release();

private:
    void keepAlive(const std::stop_token& ended);
    Result<bool> renew();
    Result<Published> publishInSteps(const Write& write);
    Result<bool> writeIfStillHolder(const Write& write);
    Result<bool> removeLock();
    /// Passes on whether the lock was ended, and if so wakes those who wait for it.
    Result<bool> announced(Result<bool> ended);
    /// Stops the renewals. False if the lease had already ended.
    bool end();

    Subject m_subject;
    LockToken m_token;
    Value m_lockValue;
    Instant m_acquired;
    std::stop_source m_stop;
    std::atomic<bool> m_lost = false;
    bool m_refreshing = false;
    std::unique_ptr<Worker> m_renewer;
};

} // namespace herdlock
