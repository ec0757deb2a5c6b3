#include "training/lab/classic_lock.h"

#include "base/text/display.h"
#include "herdlock/guard/lock_name.h"

namespace herdlock::ops::lab {

Result<Fetched> ClassicLock::fetch(const std::string& key, const Generator& generator,
                                   const std::stop_token& stop) const {
    using Source = Fetched::Source;
    constexpr Millis pollPause = 200ms;
    const std::string lock = LockName().lockOf(key);
    const Value one = "1";
    const Instant started = clock.now();
    for (Source source = Source::Cache;; source = Source::Waited) {
        if (auto cached = store.peek(key).value_or(std::nullopt)) {
            return Fetched{std::move(*cached), source};
        }
        // Such code seldom tells a cache that is down from one that is empty.
        if (store.add(lock, {one, std::nullopt}).value_or(true)) {
            break;
        }
        if (clock.since(started) >= policy.waitLimit || !clock.sleepFor(pollPause, stop)) {
            return failure(ErrorCode::WaitOver, QObject::tr("The value never came."));
        }
    }
    beforeExpire();
    std::ignore = store.replaceIf(lock, {one.bytes}, {one, policy.lease});
    auto fetched = generator(stop).map([&](Value value) {
        const Millis ttl = std::chrono::ceil<Millis>(policy.ttl * (1 - policy.jitter * clock.chance()));
        const bool stored = store.set(key, {value, ttl}).has_value();
        return Fetched{std::move(value), stored ? Source::Generated : Source::Unstored};
    });
    std::ignore = store.remove(lock);
    return fetched;
}

} // namespace herdlock::ops::lab
