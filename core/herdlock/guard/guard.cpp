#include "herdlock/guard/guard.h"

#include "herdlock/guard/lock_attempt.h"
#include "herdlock/guard/read_through.h"

namespace herdlock {

struct Guard::Setup {
    explicit Setup(Result<std::shared_ptr<Scope>> made) : scope(std::move(made)) {}

    [[nodiscard]] Result<Subject> subject(std::string_view key) const {
        return scope.and_then([&](const auto& valid) { return Subject::of(valid, key); });
    }

    /// Passes a result on, and counts it if it is an outage.
    template <class T>
    Result<T> noted(std::string_view key, Result<T> result) const {
        if (!result && scope) {
            (*scope)->noteIfOutage(key, result.error());
        }
        return result;
    }

    const Result<std::shared_ptr<Scope>> scope;
    Background background;
};

namespace {

/// The lock goes first: once it is gone, no generation that began earlier can leave its value behind.
Result<Invalidated::Lock> defeatHolder(const Subject& subject) {
    const auto read = subject.store().read(subject.lock);
    if (!read) {
        return read.error().code == ErrorCode::WrongType ? Result<Invalidated::Lock>(Invalidated::Lock::Foreign)
                                                         : failure(read);
    }
    const auto& lock = *read;
    if (!lock || !LockToken::parse(lock->value.bytes)) {
        return lock ? Invalidated::Lock::Foreign : Invalidated::Lock::None;
    }
    // Whoever has the lock after this token began after this call did, and may carry on.
    return subject.store().removeIf(subject.lock, {lock->value.bytes}).map([](bool removed) {
        return removed ? Invalidated::Lock::Removed : Invalidated::Lock::None;
    });
}

Result<Invalidated> drop(const Subject& subject) {
    const auto lock = defeatHolder(subject);
    // The value goes even if the lock could not be reached: it is known to be outdated.
    const auto hadValue = subject.store().remove(subject.key);
    if (lock == Invalidated::Lock::Removed) {
        subject.store().announce(subject.lock);
    }
    return lock.and_then([&](Invalidated::Lock found) {
        return hadValue.map([&](bool had) { return Invalidated{had, found}; });
    });
}

Result<Claim> claimOn(const Subject& subject) {
    const Window window = subject.scope->drawWindow(subject.key);
    return look(subject.store(), subject.key, window)
        .and_then([&](CacheRead read) {
            return read.fresh ? LockAttempt{std::move(read)} : attemptLock(subject, window, std::move(read));
        })
        .map([&](LockAttempt attempt) {
            Claim claim{.value = std::move(attempt.read.value)};
            if (attempt.holder) {
                claim.status = Status::Generate;
                claim.lease = Holder::asLease(std::move(attempt.holder));
            } else if (claim.value) {
                claim.status = Status::Success;
                subject.note(Event::Hit);
            }
            return claim;
        });
}

} // namespace

Guard::Guard(std::shared_ptr<Client> client, const Policy& policy, Observer observer)
    : m_setup(std::make_shared<Setup>(Scope::of(std::move(client), policy, std::move(observer)))) {}

Result<Fetched> Guard::fetch(std::string_view key, const Generator& generator,
                             const std::stop_token& cancel) const {
    return m_setup->scope.and_then(
        [&](const auto& scope) { return readThrough(scope, m_setup->background, key, generator, cancel); });
}

Result<std::optional<Value>> Guard::peek(std::string_view key) const {
    return m_setup->scope.and_then([&](const auto& scope) {
        auto value = m_setup->noted(key, scope->client->store->peek(key));
        if (value && *value) {
            scope->counters.note({Event::Hit, key});
        }
        return value;
    });
}

Result<Claim> Guard::claim(std::string_view key) const {
    return m_setup->noted(key, m_setup->subject(key).and_then(claimOn));
}

Result<Invalidated> Guard::invalidate(std::string_view key) const {
    return m_setup->subject(key).and_then([&](const Subject& subject) {
        auto dropped = m_setup->noted(key, drop(subject));
        // Even if that failed: in an outage, this is all that keeps later callers from an earlier generation.
        subject.flights().close(subject.key);
        return dropped;
    });
}

Counters Guard::counters() const {
    return m_setup->scope ? (*m_setup->scope)->counters.counters() : Counters();
}

} // namespace herdlock
