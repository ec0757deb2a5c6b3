#include "diagnosis/health/finding.h"

namespace herdlock::ops {
namespace {

using Code = Finding::Code;
using Kind = Finding::Kind;
using Severity = Finding::Severity;

struct CodeRow {
    Code code;
    const char* name;
    Kind kind;
    Severity severity;
    bool lingers = false;
};

constexpr auto codeRows = std::to_array<CodeRow>({
    {Code::CacheDown, "cache-down", Kind::NodeDown, Severity::Critical},
    {Code::NodeDown, "node-down", Kind::NodeDown, Severity::Critical},
    {Code::NodeRefuses, "node-refuses", Kind::Unseen, Severity::Unknown},
    {Code::BusyScript, "busy-script", Kind::BusyScript, Severity::Critical},
    {Code::NoConnectionLeft, "no-connection-left", Kind::ClientsNearLimit, Severity::Critical},
    {Code::ClientsRefused, "clients-refused", Kind::ClientsNearLimit, Severity::Critical},
    {Code::ClientsNearLimit, "clients-near-limit", Kind::ClientsNearLimit, Severity::Warning, true},
    {Code::WritesRefused, "writes-refused", Kind::NoWrites, Severity::Critical},
    {Code::NoMemoryForItems, "no-memory-for-items", Kind::NoWrites, Severity::Critical},
    {Code::MemoryNearLimit, "memory-near-limit", Kind::MemoryNearLimit, Severity::Warning, true},
    {Code::KeysMisplaced, "keys-misplaced", Kind::Misplacement, Severity::Unknown},
    {Code::UnknownHashing, "unknown-hashing", Kind::Misplacement, Severity::Notice},
    {Code::StaleWithValueMissing, "stale-with-value-missing", Kind::StaleLock, Severity::Critical},
    {Code::StaleWithWaiters, "stale-with-waiters", Kind::StaleLock, Severity::Critical},
    {Code::StampedeGoesOn, "stampede-goes-on", Kind::Stampede, Severity::Critical},
    {Code::Stampede, "stampede", Kind::Stampede, Severity::Warning},
    {Code::Stale, "stale", Kind::StaleLock, Severity::Warning},
    {Code::SlowWithValueMissing, "slow-with-value-missing", Kind::BlockingLock, Severity::Warning},
    {Code::OverdueWithoutExpiry, "overdue-without-expiry", Kind::LockWithoutExpiry, Severity::Warning},
    {Code::PossiblyAbandoned, "possibly-abandoned", Kind::LockWithoutExpiry, Severity::Warning},
    {Code::WithoutExpiry, "without-expiry", Kind::LockWithoutExpiry, Severity::Notice},
    {Code::LeaseRanOut, "lease-ran-out", Kind::ShortLease, Severity::Warning},
    {Code::RestartedCold, "restarted-cold", Kind::KeysLost, Severity::Warning},
    {Code::Flushed, "flushed", Kind::KeysLost, Severity::Warning},
    {Code::KeysRemoved, "keys-removed", Kind::KeysLost, Severity::Warning},
    {Code::SlowCommands, "slow-commands", Kind::SlowCommands, Severity::Warning, true},
    {Code::SlowRoundTrips, "slow-round-trips", Kind::SlowCommands, Severity::Warning, true},
    {Code::LinkDown, "link-down", Kind::Replication, Severity::Warning, true},
    {Code::PrimarySilent, "primary-silent", Kind::Replication, Severity::Warning, true},
    {Code::ReplicaLags, "replica-lags", Kind::Replication, Severity::Warning, true},
    {Code::ReplicaLost, "replica-lost", Kind::Replication, Severity::Warning},
    {Code::HitRateFell, "hit-rate-fell", Kind::HitRateCollapse, Severity::Warning, true},
    {Code::WatchedKeyMissing, "watched-key-missing", Kind::WatchedKeyMissing, Severity::Warning},
    {Code::CliffAhead, "cliff-ahead", Kind::ExpiryCliff, Severity::Warning},
    {Code::EvictionSurge, "eviction-surge", Kind::Evictions, Severity::Warning, true},
    {Code::Evicting, "evicting", Kind::Evictions, Severity::Notice},
    {Code::HasEvicted, "has-evicted", Kind::Evictions, Severity::Notice},
    {Code::SpareDown, "spare-down", Kind::SpareDown, Severity::Warning},
    {Code::NotRecorded, "not-recorded", Kind::NotRecorded, Severity::Warning},
    {Code::LocksUnreadable, "locks-unreadable", Kind::Unseen, Severity::Unknown},
    {Code::WatchedKeyUnreadable, "watched-key-unreadable", Kind::Unseen, Severity::Unknown},
    {Code::TooManyLocks, "too-many-locks", Kind::Unseen, Severity::Unknown},
    {Code::BrokenFile, "broken-file", Kind::Unseen, Severity::Unknown},
    {Code::NoActivity, "no-activity", Kind::Unseen, Severity::Notice},
    {Code::NoStatistics, "no-statistics", Kind::Unseen, Severity::Notice},
    {Code::NotRemembered, "not-remembered", Kind::Unseen, Severity::Notice},
    {Code::NoHitCounts, "no-hit-counts", Kind::Unseen, Severity::Notice},
    {Code::BillsCommands, "bills-commands", Kind::Unseen, Severity::Notice},
    {Code::NoTtls, "no-ttls", Kind::Unseen, Severity::Notice},
    {Code::Replica, "replica", Kind::Unseen, Severity::Notice},
});

struct KindRow {
    Kind kind;
    const char* name;
};

constexpr auto kindRows = std::to_array<KindRow>({
    {Kind::NodeDown, "node-down"},
    {Kind::NoWrites, "no-writes"},
    {Kind::Misplacement, "misplaced-keys"},
    {Kind::StaleLock, "stale-lock"},
    {Kind::Stampede, "stampede"},
    {Kind::BlockingLock, "blocking-lock"},
    {Kind::BusyScript, "busy-script"},
    {Kind::ClientsNearLimit, "clients-near-limit"},
    {Kind::KeysLost, "keys-lost"},
    {Kind::MemoryNearLimit, "memory-near-limit"},
    {Kind::SlowCommands, "slow-commands"},
    {Kind::Replication, "replication"},
    {Kind::HitRateCollapse, "hit-rate-collapse"},
    {Kind::WatchedKeyMissing, "watched-key-missing"},
    {Kind::ExpiryCliff, "expiry-cliff"},
    {Kind::ShortLease, "short-lease"},
    {Kind::Evictions, "evictions"},
    {Kind::SpareDown, "spare-down"},
    {Kind::LockWithoutExpiry, "lock-without-expiry"},
    {Kind::NotRecorded, "not-recorded"},
    {Kind::Unseen, "unseen"},
});

const CodeRow& rowOf(Code code) {
    return codeRows.at(
        static_cast<std::size_t>(std::ranges::find(codeRows, code, &CodeRow::code) - codeRows.begin()));
}

} // namespace

Finding Finding::of(Code code, Facts facts, QStringList subjects) {
    QString id = (QStringList(nameOf(code)) + subjects).join('/');
    return {code, rowOf(code).kind, rowOf(code).severity, std::move(facts), std::move(subjects), std::move(id)};
}

bool Finding::lingers() const {
    return rowOf(code).lingers;
}

QString nameOf(Severity severity) {
    switch (severity) {
    case Severity::Critical:
        return "critical";
    case Severity::Warning:
        return "warning";
    case Severity::Unknown:
        return "unknown";
    case Severity::Notice:
        break;
    }
    return "notice";
}

Severity severityNamed(const QString& name) {
    for (const Severity severity : {Severity::Critical, Severity::Warning, Severity::Notice}) {
        if (nameOf(severity) == name) {
            return severity;
        }
    }
    return Severity::Unknown;
}

QString nameOf(Kind kind) {
    return kindRows
        .at(static_cast<std::size_t>(std::ranges::find(kindRows, kind, &KindRow::kind) - kindRows.begin()))
        .name;
}

QString nameOf(Code code) {
    return rowOf(code).name;
}

std::vector<Kind> allFindingKinds() {
    std::vector<Kind> kinds;
    std::ranges::transform(kindRows, std::back_inserter(kinds), &KindRow::kind);
    return kinds;
}

} // namespace herdlock::ops
