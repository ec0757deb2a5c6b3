#pragma once

#include "diagnosis/activity/activity_snapshot.h"

namespace herdlock::ops {

/// What a monitor hears of a cache's live traffic, and what it does not.
struct Hearing {
    /// In a sentence. Empty if all is heard.
    [[nodiscard]] QString limitText() const;

    std::shared_ptr<const ActivitySnapshot> activity = std::make_shared<ActivitySnapshot>();
    std::optional<QString> whyNoActivity{}; ///< Nothing while it listens, if only in turns.
    bool isRefused = false;                 ///< By the server, which will not change by itself.
    double share = 1;                       ///< Of the time.
    std::vector<Error> gaps{};              ///< Why some nodes are not heard.
    std::optional<QString>
        interruption{}; ///< Of a short observation, which then cannot speak for all its time.
    /// Why locks that are shorter than a sweep may be missed. Nothing while the server tells of them.
    std::optional<QString> whyNoLockEvents{};
};

} // namespace herdlock::ops
