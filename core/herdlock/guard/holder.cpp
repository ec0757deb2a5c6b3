#include "herdlock/guard/holder.h"

#include "herdlock/guard/generation.h"

namespace herdlock {

Result<std::unique_ptr<Holder>> Holder::acquire(const Subject& subject) {
    return acquire(subject, [&](const Write& lock) { return subject.store().add(subject.lock, lock); });
}

Result<std::unique_ptr<Holder>> Holder::acquire(const Subject& subject, const Seize& seize) {
    const Instant asked = subject.clock().now();
    LockToken token = LockToken::issue(subject.clock().wallNow(), subject.resolved().lease);
    const Value lockValue = token.text();
    auto won = seize({lockValue, subject.resolved().lockTtl(subject.resolved().lease)});
    if (!won && won.error().code == ErrorCode::Unreachable) {
        // Perhaps only the reply was lost. Unless the lock says so, this stays an outage, never contention.
        const auto lock = subject.store().read(subject.lock).value_or(std::nullopt);
        if (lock && lock->value == lockValue) {
            won = true;
        }
    }
    return won.map(
        [&](bool ours) { return ours ? std::make_unique<Holder>(subject, std::move(token), asked) : nullptr; });
}

Holder::Holder(Subject subject, LockToken token, Instant acquired)
    : m_subject(std::move(subject)),
      m_token(std::move(token)),
      m_lockValue(m_token.text()),
      m_acquired(acquired),
      m_renewer(m_subject.clock().start([this](const std::stop_token& ended) { keepAlive(ended); })) {}

void Holder::keepAlive(const std::stop_token& ended) {
    Clock& clock = m_subject.clock();
    const Millis lease = m_subject.resolved().lease;
    const Instant overdue = m_acquired + m_subject.policy().longestGeneration;
    Instant confirmed = m_acquired;
    Instant next = confirmed + lease / 3;
    while (clock.sleepUntil(std::min(next, overdue), ended)) {
        const Instant asked = clock.now();
        if (asked >= overdue) {
            m_stop.request_stop();
            return;
        }
        const auto renewed = renew();
        // An outage is no loss until the last confirmed lease has run out.
        if (renewed ? !*renewed : clock.now() >= confirmed + lease) {
            m_lost = true;
            m_stop.request_stop();
            return;
        }
        confirmed = renewed ? asked : confirmed;
        next = asked + (renewed ? lease / 3 : lease / 10);
    }
}

Result<bool> Holder::renew() {
    return m_subject.store().replaceIf(m_subject.lock, {m_lockValue.bytes},
                                       {m_lockValue, m_subject.resolved().lockTtl(m_subject.resolved().lease)});
}

Result<Value> Holder::generate(const Generator& generator, const std::stop_token& cancel) {
    const std::stop_callback forward(cancel, [this] { m_stop.request_stop(); });
    return runGenerator(m_subject, generator, stopToken());
}

Result<Published> Holder::publish(const Value& value) {
    return publish(value, m_subject.resolved().valueTtl(m_subject.clock().chance()));
}

Result<Published> Holder::publish(const Value& value, Ttl ttl) {
    if (!end()) {
        return failure(ErrorCode::InvalidArgument, "This lease has already ended.");
    }
    const Millis took = m_subject.clock().since(m_acquired);
    if (const auto& costs = m_subject.scope->costs) {
        costs->record(m_subject.key, took);
    }
    const Write write{value, ttl};
    auto published = m_subject.store()
                         .publish(m_subject.lock, m_lockValue.bytes, m_subject.key, write)
                         .and_then([&](OneStep step) -> Result<Published> {
                             if (step == OneStep::Unavailable) {
                                 return publishInSteps(write);
                             }
                             return step == OneStep::Stored ? Published::Stored : Published::Fenced;
                         });
    if (!published) {
        removeLock();
        m_subject.note(Event::Failed, took, &published.error());
    } else if (*published == Published::Fenced) {
        m_subject.note(Event::Fenced, took);
    } else {
        m_subject.note(m_refreshing ? Event::Refreshed : Event::Generated, took);
    }
    return published;
}

Result<Published> Holder::publishInSteps(const Write& write) {
    const auto written = writeIfStillHolder(write);
    if (!written || !*written) {
        return written.map([](bool) { return Published::Fenced; });
    }
    // After a lost reply the value stays: the release probably worked.
    if (removeLock().value_or(true)) {
        return Published::Stored;
    }
    // The lock went between our renewal and our write, perhaps to an invalidation that this value predates.
    return m_subject.store().removeIf(m_subject.key, {write.value.bytes}).map([](bool) {
        return Published::Fenced;
    });
}

// The revision is read before the lease is confirmed. A later holder can only write after that, and its
// write changes the revision, so however long we pause here we cannot overwrite it.
Result<bool> Holder::writeIfStillHolder(const Write& write) {
    constexpr int attempts = 5;
    Store& store = m_subject.store();
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const auto present = store.read(m_subject.key);
        if (!present) {
            return failure(present);
        }
        if (auto confirmed = renew(); !confirmed || !*confirmed) {
            return confirmed;
        }
        const auto& entry = *present;
        if (auto written = entry ? store.replaceIf(m_subject.key, entry->revision(), write)
                                 : store.add(m_subject.key, write);
            !written || *written) {
            return written;
        }
    }
    return failure(ErrorCode::ServerFault,
                   "The value was not stored: a client that ignores the lock keeps writing this key.");
}

void Holder::fail(const Error* cause) {
    if (!end()) {
        return;
    }
    if (const Millis backOff = m_subject.policy().backOff; backOff > 0ms) {
        m_token.state = LockToken::State::Failed;
        announced(m_subject.store().replaceIf(m_subject.lock, {m_lockValue.bytes},
                                              {m_token.text(), m_subject.resolved().lockTtl(backOff)}));
    } else {
        removeLock();
    }
    m_subject.note(m_lost ? Event::Fenced : Event::Failed, m_subject.clock().since(m_acquired), cause);
}

void Holder::release() {
    if (end()) {
        // If this fails, the lock expires by itself.
        removeLock();
    }
}

Result<bool> Holder::removeLock() {
    return announced(m_subject.store().removeIf(m_subject.lock, {m_lockValue.bytes}));
}

Result<bool> Holder::announced(Result<bool> ended) {
    if (ended.value_or(false)) {
        m_subject.store().announce(m_subject.lock);
    }
    return ended;
}

bool Holder::end() {
    return std::exchange(m_renewer, nullptr) != nullptr;
}

} // namespace herdlock
