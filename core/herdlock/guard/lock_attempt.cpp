#include "herdlock/guard/lock_attempt.h"

namespace herdlock {

Result<CacheRead> look(Store& store, std::string_view key, Window window) {
    if (!window) {
        return store.peek(key).map([](std::optional<Value> value) {
            const bool present = value.has_value();
            return CacheRead{std::move(value), present};
        });
    }
    return store.read(key).map([&](std::optional<Entry> entry) {
        return entry ? CacheRead{std::move(entry->value), !isDue(entry->ttl, window), entry->ttl} : CacheRead{};
    });
}

Result<LockAttempt> attemptLock(const Subject& subject, Window window, CacheRead read) {
    LockAttempt attempt{std::move(read)};
    const auto taken = Holder::acquire(subject).and_then([&](std::unique_ptr<Holder> holder) -> Result<void> {
        if (!holder) {
            return {};
        }
        // Another holder may have published between our read and our lock.
        return look(subject.store(), subject.key, window).map([&](CacheRead again) {
            holder->setRefreshing(again.value.has_value());
            attempt.holder = again.fresh ? nullptr : std::move(holder);
            attempt.read = std::move(again);
        });
    });
    if (!taken) {
        if (!attempt.read.value) {
            return failure(taken);
        }
        // Only the lock is out of reach, so the present value still serves.
        attempt.problem = taken.error();
        subject.note(Event::Outage, {}, &taken.error());
    }
    return attempt;
}

} // namespace herdlock
