#include "herdlock/guard/waiter.h"

#include "herdlock/guard/lock_token.h"
#include "herdlock/store/either_stop.h"
#include "herdlock/store/text.h"

namespace herdlock {
namespace {

/// Between looks at the lock while the value is being polled, which keeps most polls to one command.
constexpr Millis lockPollPause = 100ms;
/// Messages get lost, and none tells of an eviction.
constexpr Millis longestQuiet = 1s;

} // namespace

Result<Waiter::Found> Waiter::awaitHolder() {
    if (const auto started = startListening(); !started) {
        return failure(started);
    }
    Clock& clock = m_subject.clock();
    SeenLock lock;
    bool wasLive = false;
    for (Instant nextLook = clock.now();;) {
        // Armed before the look, so that a lock that ends after it rings.
        const Listener::Alarm alarm = m_listener ? m_listener->arm() : Listener::Alarm();
        // What ended while the subscription was down has rung for nobody.
        const bool isBack = !std::exchange(wasLive, alarm.live) && alarm.live;
        if (isBack || clock.now() >= nextLook) {
            auto sighted = lookAtLock();
            if (!sighted) {
                return failure(sighted);
            }
            auto& held = *sighted;
            if (!held) {
                return peekAfter(lock);
            }
            lock = std::move(*held);
            lock.quiet = alarm.live ? lock.quiet : std::nullopt;
            nextLook = clock.now() + (lock.quiet ? 0ms : lockPollPause);
        }
        const Millis pause = lock.quiet.value_or(pollPause(elapsed(), clock.chance()));
        auto found =
            checkPatience(lock.obstacle).and_then([&] { return sleep(pause, alarm.ring); }).and_then([&] {
                return peek();
            });
        if (!found || found->value) {
            return found;
        }
    }
}

Result<void> Waiter::await(const std::stop_token& event, const std::string& obstacle) {
    return checkPatience(obstacle)
        .and_then([&] { return sleep(m_subject.policy().waitLimit, event); })
        .and_then([&] { return event.stop_requested() ? Result<void>() : checkPatience(obstacle); });
}

Result<void> Waiter::startListening() {
    if (m_listener || !checkPatience({})) {
        return {};
    }
    m_listener = m_subject.store().listen(m_subject.lock);
    if (!m_listener) {
        return {};
    }
    const Listener::Alarm alarm = m_listener->arm();
    return alarm.live ? Result<void>() : sleep(lockPollPause, alarm.ring);
}

Result<std::optional<Waiter::SeenLock>> Waiter::lookAtLock() {
    SeenLock foreign{"its lock is held by another client"};
    const auto read = m_subject.store().read(m_subject.lock);
    if (!read) {
        return read.error().code == ErrorCode::WrongType ? Result<std::optional<SeenLock>>(foreign)
                                                         : failure(read);
    }
    const auto& lock = *read;
    if (!lock) {
        return std::nullopt;
    }
    const auto token = LockToken::parse(lock->value.bytes);
    if (!token) {
        return foreign;
    }
    if (token->state == LockToken::State::Failed) {
        return failure(ErrorCode::GeneratorFailed, "Generating " + quote(m_subject.key) +
                                                       " failed a moment ago on " + token->holder() +
                                                       ", and the origin is being spared.");
    }
    // A dead holder sends no message, so the sleep ends with its lease.
    return SeenLock{"its lock is held by " + token->holder(),
                    std::min(lock->ttl.value_or(longestQuiet) + 1ms, longestQuiet)};
}

Result<Waiter::Found> Waiter::peekAfter(const SeenLock& last) {
    return (last.obstacle.empty() ? noteEscape() : Result<void>()).and_then([this] { return peek(); });
}

// Once, that is a holder finishing. Again and again, it must not become a loop without pause or limit.
Result<void> Waiter::noteEscape() {
    if (!std::exchange(m_lockEscaped, true)) {
        return {};
    }
    return checkPatience("its lock keeps changing hands").and_then([this] {
        return sleep(pollPause(elapsed(), m_subject.clock().chance()), {});
    });
}

Result<Waiter::Found> Waiter::peek() {
    const Ticket asOf = m_subject.flights().ticket();
    return m_subject.store().peek(m_subject.key).map([&](std::optional<Value> value) {
        return Found{std::move(value), asOf};
    });
}

Result<void> Waiter::checkPatience(const std::string& obstacle) const {
    const Policy& policy = m_subject.policy();
    if (policy.strategy == Strategy::Status) {
        return failure(ErrorCode::NotFound, quote(m_subject.key) + " is not cached yet, and " + obstacle + ".");
    }
    if (isOver()) {
        return failure(ErrorCode::WaitOver, "Waited " + durationText(policy.waitLimit) + " for " +
                                                quote(m_subject.key) + ", and " + obstacle + ".");
    }
    return {};
}

Result<void> Waiter::sleep(Millis pause, const std::stop_token& event) {
    m_hasWaited = true;
    Clock& clock = m_subject.clock();
    clock.sleepUntil(std::min(clock.now() + pause, m_started + m_subject.policy().waitLimit),
                     EitherStop(event, m_cancel).token());
    return m_cancel.stop_requested() ? failure(ErrorCode::Cancelled, "The wait was cancelled.")
                                     : Result<void>();
}

} // namespace herdlock
