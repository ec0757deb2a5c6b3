#pragma once

#include "ops/health/finding.h"
#include "ops/keys/watched_key.h"
#include "ops/locks/lock_snapshot.h"

namespace herdlock::ops {

/// All that findings are drawn from.
struct HealthEvidence {
    const HealthHistory& history;
    const LockSnapshot& locks;
    Instant now{};
    std::optional<Result<ScanSummary>> sweep{}; ///< Nothing before the first.
    std::shared_ptr<const ExpiryForecast> forecast{};
    std::span<const WatchedKey> watched{};
    QStringList brokenFiles{};
    Masks masks{};
    /// Why `locks` is an old snapshot.
    std::vector<Error> unreadable{};
};

/// Worst first.
std::vector<Finding> findingsOf(const HealthEvidence& evidence);

} // namespace herdlock::ops
