#pragma once

#include "diagnosis/health/expiry_forecast.h"
#include "diagnosis/health/watched_key.h"
#include "diagnosis/locks/lock_index.h"

namespace herdlock::ops {

struct FinishedSweep {
    Result<ScanSummary> summary;
    Instant finished;
};

/// What is known of the keys in one database. memcached has only one.
struct DatabaseSnapshot {
    [[nodiscard]] bool isWatched(std::string_view key) const {
        return std::ranges::count(watched, key, &WatchedKey::name) != 0;
    }

    /// In an outage, the last that were known.
    std::shared_ptr<const LockIndex> locks = std::make_shared<LockIndex>();
    std::vector<Error> unreadable{};      ///< Why known locks are missing from `locks`, or why those are old.
    std::optional<FinishedSweep> sweep{}; ///< The last one that `locks` reflects.
    Result<std::shared_ptr<const ExpiryForecast>> forecast{}; ///< Null before the first.
    std::vector<WatchedKey> watched{};
};

/// By their numbers.
using DatabaseSnapshots = std::map<std::uint32_t, DatabaseSnapshot>;

} // namespace herdlock::ops
