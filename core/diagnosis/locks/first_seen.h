#pragma once

#include "base/text/display.h"

namespace herdlock::ops {

/// What is kept of another client's lock from one run to the next. It holds no value, only digests.
struct FirstSeen {
    bool operator==(const FirstSeen&) const = default;

    QString digest{};
    std::optional<QString> stamp{};
    WallTime firstSeen{};
    std::optional<WallTime> unchangedSince{};
    std::optional<WallTime> expiry{};
    std::optional<Millis> renewalInterval{};
    bool hasGaps = false;
    bool changedHands = false;
    bool isValueReused = false; ///< It was taken again with the same value, so that is no token.
    bool valueRefreshed = false;
};

} // namespace herdlock::ops
