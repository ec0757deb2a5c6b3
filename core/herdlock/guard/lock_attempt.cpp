#include "herdlock/guard/lock_attempt.h"

namespace herdlock {

Result<Sight> look(Store& store, std::string_view key, Window window) {
    if (!window) {
        return store.peek(key).map([](std::optional<Value> value) {
            const bool present = value.has_value();
            return Sight{std::move(value), present};
        });
    }
    return store.read(key).map([&](std::optional<Entry> entry) {
        return entry ? Sight{std::move(entry->value), !isDue(entry->ttl, window)} : Sight{};
    });
}

Result<Turn> takeTurn(const Subject& subject, Window window, Sight sight) {
    Turn turn{std::move(sight)};
    const auto taken = Holder::acquire(subject).and_then([&](std::unique_ptr<Holder> holder) -> Result<void> {
        if (!holder) {
            return {};
        }
        // Another holder may have published between our read and our lock.
        return look(subject.store(), subject.key, window).map([&](Sight again) {
            holder->setRefreshing(again.value.has_value());
            turn.holder = again.fresh ? nullptr : std::move(holder);
            turn.sight = std::move(again);
        });
    });
    if (!taken) {
        if (!turn.sight.value) {
            return failure(taken);
        }
        // Only the lock is out of reach, so the present value still serves.
        turn.problem = taken.error();
        subject.note(Event::Outage, {}, &taken.error());
    }
    return turn;
}

} // namespace herdlock
