#pragma once

#include "diagnosis/activity/activity_snapshot.h"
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
        BusyScript,
        NoWrites,
        ClientsNearLimit,
        Misplacement,
        StaleLock,
        Stampede,
        BlockingLock,
        KeysLost,
        MemoryNearLimit,
        SlowCommands,
        HitRateCollapse,
        WatchedKeyMissing,
        ExpiryCliff,
        ShortLease,
        Evictions,
        Replication,
        SpareDown,
        LockWithoutExpiry,
        NotRecorded,
        Unseen,
    };

    /// Exactly what was seen. Each has a row in finding.cpp, with its kind and severity.
    enum class Code {
        CacheDown,
        NodeDown,
        NodeRefuses,
        BusyScript,
        NoConnectionLeft,
        ClientsRefused,
        ClientsNearLimit,
        WritesRefused,
        NoMemoryForItems,
        MemoryNearLimit,
        KeysMisplaced,
        UnknownHashing,
        StaleWithValueMissing,
        StaleWithWaiters,
        Stale,
        StampedeGoesOn,
        Stampede,
        SlowWithValueMissing,
        OverdueWithoutExpiry,
        PossiblyAbandoned,
        WithoutExpiry,
        LeaseRanOut,
        RestartedCold,
        Flushed,
        KeysRemoved,
        SlowCommands,
        SlowRoundTrips,
        LinkDown,
        PrimarySilent,
        ReplicaLags,
        ReplicaLost,
        HitRateFell,
        WatchedKeyMissing,
        CliffAhead,
        EvictionSurge,
        Evicting,
        HasEvicted,
        SpareDown,
        LocksUnreadable,
        WatchedKeyUnreadable,
        TooManyLocks,
        BrokenFile,
        NotRecorded,
        NotRemembered,
        NoActivity,
        NoStatistics,
        NoHitCounts,
        BillsCommands,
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
        double usualPerSecond;
    };
    struct Loss {
        KeyLoss sum; ///< Over the databases.
        std::optional<Millis> uptime;
        WallTime now;
        std::vector<std::uint32_t> databases{}; ///< Empty on memcached.
    };
    struct LostReplica {
        QString primary;
        Millis missedFor;
    };
    struct SlowLog {
        static constexpr Millis shortest = 100ms;

        std::vector<SlowCommand> commands;
    };
    struct ShortLeases {
        ShortLease worst;
        std::size_t count;
    };
    struct Stampedes {
        Stampede named;
        std::size_t others; ///< Those that have no finding of their own.
    };
    /// A LockReport is that of the first lock. A QString is what the server or a file's reader said.
    using Facts =
        std::variant<std::monostate, Outage, HitRates, Cliff, Evictions, ShortLeases, Stampedes, Loss,
                     LostReplica, SlowLog, PrimaryLink, Replica, NodeHealth, LockReport, Error, QString>;

    /// More locks of one code share a finding.
    static constexpr std::size_t mostNamedSingly = 3;

    /// Its id is made of `subjects`. Those that come and go while it lasts are added afterwards.
    static Finding of(Code code, Facts facts = {}, QStringList subjects = {});

    /// The lower, the sooner an operator should see it.
    [[nodiscard]] std::pair<Severity, Kind> rank() const { return {severity, kind}; }
    /// Whether it rests on a figure that wavers, so that it is kept for a while after its cause has gone.
    [[nodiscard]] bool lingers() const;

    Code code;
    Kind kind;
    Severity severity;
    Facts facts{};
    QStringList subjects{};             ///< The nodes, locks, keys or families that it is about, masked.
    QString id{};                       ///< The same for as long as it lasts, and no other finding's meanwhile.
    WallTime since{};                   ///< When a monitor first had it, without a break.
    std::optional<WallTime> lastSeen{}; ///< Set while it lingers.
    std::optional<std::uint32_t> database{}; ///< Set if it is about another than the URL's.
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
/// Unknown for a name that is none of theirs.
Finding::Severity severityNamed(const QString& name);

inline bool isAtLeast(Finding::Severity severity, Finding::Severity bound) {
    return severity <= bound;
}

} // namespace herdlock::ops
