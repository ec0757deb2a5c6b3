#pragma once

#include "diagnosis/health/expiry_forecast.h"
#include "diagnosis/health/health_history.h"
#include "diagnosis/locks/short_leases.h"

#include <variant>

namespace herdlock::ops {

/// Something that an operator should know, as a code and the readings behind it. finding_text.h has its words.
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

    /// Exactly what was seen. Each has a row in finding.cpp, with its kind and severity.
    enum class Code {
        CacheDown,
        NodeDown,
        NodeRefuses,
        WritesRefused,
        KeysMisplaced,
        StaleWithValueMissing,
        Stale,
        SlowWithValueMissing,
        OverdueWithoutExpiry,
        PossiblyAbandoned,
        WithoutExpiry,
        LeaseRanOut,
        RestartedCold,
        HitRateFell,
        WatchedKeyMissing,
        CliffAhead,
        Evicting,
        HasEvicted,
        SpareDown,
        LocksUnreadable,
        WatchedKeyUnreadable,
        TooManyLocks,
        BrokenFile,
        NoStatistics,
        NoTtls,
        Replica,
    };

    struct Outage {
        Error cause;
        Deployment deployment;
    };
    struct HitRates {
        double before;
        double now;
    };
    struct Cliff {
        Millis left;
        std::size_t keys;
        bool isEstimate;
    };
    struct Evictions {
        std::size_t keys;
        Millis span;
        bool sparesEternal;
    };
    struct ShortLeases {
        ShortLease worst;
        std::size_t count;
    };
    /// A LockReport is that of the first lock. A QString is what the server or a file's reader said.
    using Facts = std::variant<std::monostate, Outage, HitRates, Cliff, Evictions, ShortLeases, NodeHealth,
                               LockReport, Error, QString>;

    /// Its id is made of `subjects`. Those that come and go while it lasts are added afterwards.
    static Finding of(Code code, Facts facts = {}, QStringList subjects = {});

    Code code;
    Kind kind;
    Severity severity;
    Facts facts{};
    QStringList subjects{}; ///< The nodes, locks, keys or families that it is about, masked.
    QString id{};           ///< The same for as long as it lasts, and no other finding's meanwhile.
    WallTime since{};       ///< When a monitor first had it, without a break.
    // What the advice acts on.
    std::vector<std::string> names{}; ///< Of locks or keys.
    std::optional<KeySelection> selection{};
    std::optional<Url> url{};
};

/// For JSON and Prometheus: "critical", "stale-lock" and so on.
QString nameOf(Finding::Severity severity);
QString nameOf(Finding::Kind kind);
QString nameOf(Finding::Code code);
std::vector<Finding::Kind> allFindingKinds();

} // namespace herdlock::ops
