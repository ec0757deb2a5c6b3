#pragma once

#include "herdlock/guard/guard.h"

namespace herdlock {

/// Keeps keys in the cache on a schedule, under their locks, so that readers need only Guard::peek().
///
/// The schedule is read off each value's TTL, so updaters on several hosts share the work instead of repeating
/// it. A key that goes missing is filled again within 5 s. Thread-safe.
class Updater {
public:
    /// Of the policy, the strategy and what concerns readers are ignored. Up to `threads` keys are generated
    /// at once. The observer is the only one to hear of failures, which are tried again.
    explicit Updater(std::shared_ptr<Client> client, const Policy& policy = {}, Observer observer = {},
                     unsigned threads = 4);
    Updater(Updater&& other) noexcept;
    Updater& operator=(Updater&& other) noexcept;
    /// Fires the stop tokens of running generators, and waits for them.
    ~Updater();

    /// Generates `key` now if it is missing, and then whenever its value is `every` old, which must be less
    /// than the TTL. Replaces an earlier schedule for the key.
    [[nodiscard]] Result<void> keep(std::string_view key, std::chrono::milliseconds every, Generator generator);
    /// Leaves the value to expire. A generation that has begun is finished.
    void forget(std::string_view key);

private:
    class Scheduler;
    std::unique_ptr<Scheduler> m_rota;
};

} // namespace herdlock
