#include "monitor/engine/sweep_result.h"

#include "monitor/engine/key_sample.h"

namespace herdlock::ops {

SweepResult SweepResult::take(Session& session, LockTracker::Depth depth, const std::stop_token& stop) {
    const Clock& clock = *session.clock();
    KeySample sample;
    SweepResult result{session.locks().sweep(depth, stop, [&](std::string_view key, const KeyFacts& facts) {
        sample.offer(key, facts, clock.now());
    })};
    result.forecast =
        result.sweep
            .and_then([&](const ScanSummary&) { return sample.complete(session.inspector(), clock, stop); })
            .map([&](const KeyTable& table) {
                return std::make_shared<const ExpiryForecast>(table, sample.weight(), clock.now(),
                                                              session.masks());
            });
    return result;
}

} // namespace herdlock::ops
