#pragma once

#include "herdlock/store/store.h"

#include <span>

namespace herdlock::ops {

/// What the time left on a family's keys shows of the TTL that the application gives them.
struct UsualTtl {
    struct Key {
        enum class Role {
            Other,
            Rebuilt,  ///< It was picked for rebuilding, perhaps because it has little time left.
            KeptWarm, ///< It gets its TTL from Herdlock again and again.
        };

        Ttl left;
        Role role;
    };

    static UsualTtl of(std::span<const Key> keys);

    std::optional<Millis> length{}; ///< Nothing if they show none.
    bool neverExpires = false;
    bool isCliff = false; ///< They expire together, within a day.
};

} // namespace herdlock::ops
