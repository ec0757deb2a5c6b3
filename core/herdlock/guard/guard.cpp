#include "herdlock/guard/guard.h"

#include "herdlock/guard/read_through.h"

namespace herdlock {

struct Guard::Setup {
    [[nodiscard]] Result<Subject> subject(std::string_view key) const {
        return terms.and_then([&](const Terms& valid) { return Subject::of(store, clock, valid, key); });
    }

    std::shared_ptr<Store> store;
    std::shared_ptr<Clock> clock;
    Result<Terms> terms;
};

namespace {

/// The lock goes first: once it is gone, no generation that began earlier can leave its value behind.
Result<Invalidated::Lock> defeatHolder(const Subject& subject) {
    const auto read = subject.store->read(subject.lock);
    if (!read) {
        return read.error().code == ErrorCode::WrongType ? Result<Invalidated::Lock>(Invalidated::Lock::Foreign)
                                                         : failure(read);
    }
    const auto& lock = *read;
    if (!lock || !LockToken::parse(lock->value.bytes)) {
        return lock ? Invalidated::Lock::Foreign : Invalidated::Lock::None;
    }
    // Whoever has the lock after this token began after this call did, and may carry on.
    return subject.store->removeIf(subject.lock, {lock->value.bytes}).map([](bool removed) {
        return removed ? Invalidated::Lock::Removed : Invalidated::Lock::None;
    });
}

} // namespace

Guard::Guard(std::shared_ptr<Store> store, const Policy& policy)
    : Guard(std::move(store), policy, systemClock()) {}

Guard::Guard(std::shared_ptr<Store> store, const Policy& policy, std::shared_ptr<Clock> clock) {
    auto terms = Terms::from(policy, store->capabilities());
    m_setup = std::make_shared<Setup>(Setup{std::move(store), std::move(clock), std::move(terms)});
}

Result<Fetched> Guard::fetch(std::string_view key, const Generator& generator,
                             const std::stop_token& cancel) const {
    return m_setup->subject(key).and_then(
        [&](const Subject& subject) { return readThrough(subject, generator, cancel); });
}

Result<Claim> Guard::claim(std::string_view key) const {
    return m_setup->subject(key).and_then(takeTurn).map([](Turn turn) {
        Claim claim{.status = turn.value ? Status::Success : Status::NotFound, .value = std::move(turn.value)};
        if (turn.holder) {
            claim.status = Status::Generate;
            claim.lease.emplace(std::move(turn.holder));
        }
        return claim;
    });
}

Result<Invalidated> Guard::invalidate(std::string_view key) const {
    return m_setup->subject(key).and_then([](const Subject& subject) {
        return defeatHolder(subject).and_then([&](Invalidated::Lock lock) {
            return subject.store->remove(subject.key).map([&](bool hadValue) {
                return Invalidated{hadValue, lock};
            });
        });
    });
}

} // namespace herdlock
