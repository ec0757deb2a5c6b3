#pragma once

#include "ops/health/health_history.h"
#include "ops/health/survey.h"
#include "ops/keys/watched_key.h"

namespace herdlock::ops {

/// Something that an operator should know, and what to do about it.
struct Finding {
    /// Worst first. Unknown means that something could not be looked at.
    enum class Severity { Critical, Warning, Unknown, Notice };
    /// Among equals, the more pressing first.
    enum class Kind {
        NodeDown,
        NoWrites,
        Misplacement,
        StaleLock,
        BlockingLock,
        ColdRestart,
        HitRateCollapse,
        WatchedKeyMissing,
        ExpiryCliff,
        ShortLease,
        Evictions,
        SpareDown,
        LockWithoutExpiry,
        Unseen,
    };

    Kind kind;
    Severity severity;
    QString sentence;
    QString advice;
    /// Those that it is about, so that it is known again when its words have changed.
    QStringList subjects{};
    // What the advice acts on.
    std::vector<std::string> names{}; ///< Of locks or keys.
    std::optional<KeySelection> selection{};
    std::optional<Url> url{};
};

/// For JSON and Prometheus: "critical", "stale-lock" and so on.
QString nameOf(Finding::Severity severity);
QString nameOf(Finding::Kind kind);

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

/// Worst first. Does no I/O.
std::vector<Finding> findingsOf(const HealthEvidence& evidence);

} // namespace herdlock::ops
