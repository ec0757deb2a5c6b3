#pragma once

#include "herdlock/store/duration.h"

#include <algorithm>

namespace herdlock::ui {

/// How long to rest after background work that took this long, so that an open window stays a light load
/// however large the cache is.
inline Millis restAfter(Millis took, Millis least) {
    return std::clamp<Millis>(took * 20, least, 30min);
}

} // namespace herdlock::ui
