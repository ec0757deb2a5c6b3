#pragma once

#include "herdlock/guard/back_offs.h"
#include "herdlock/guard/concurrency_limiter.h"
#include "herdlock/guard/single_flight.h"
#include "herdlock/store/clock.h"
#include "herdlock/store/store.h"

namespace herdlock {

/// One host's hold on a cache: what all its guards share.
class Client {
public:
    explicit Client(std::shared_ptr<Store> cache, std::shared_ptr<Clock> time = systemClock())
        : store(std::move(cache)), clock(std::move(time)) {}

    const std::shared_ptr<Store> store;
    const std::shared_ptr<Clock> clock;
    SingleFlight flights;
    ConcurrencyLimiter localGenerations;
    BackOffs localBackOffs;
};

} // namespace herdlock
