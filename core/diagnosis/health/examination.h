#pragma once

#include "diagnosis/health/finding.h"
#include "diagnosis/health/watched_key.h"
#include "diagnosis/locks/lock_snapshot.h"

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
