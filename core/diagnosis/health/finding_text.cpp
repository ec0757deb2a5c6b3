#include "diagnosis/health/finding_text.h"

#include "diagnosis/health/figures.h"
#include "diagnosis/health/lock_finding_text.h"
#include "diagnosis/locks/lock_snapshot.h"

namespace herdlock::ops {
namespace {

using Code = Finding::Code;

FindingText causeOf(const WriteStop& stop, const NodeStats& node) {
    switch (stop.cause) {
    case WriteStop::Cause::OutOfMemory:
        return {
            (node.evicts == Evicts::Nothing
                 ? QObject::tr(
                       "It is out of memory: it uses %1, its maxmemory is %2, and its policy is noeviction.")
                 : QObject::tr(
                       "It is out of memory: it uses %1, its maxmemory is %2, and its policy evicts only keys with an expiry, of which it has none."))
                .arg(displaySize(node.memory.value_or(0)), displaySize(node.memoryLimit.value_or(0))),
            QObject::tr(
                "Raise maxmemory, remove keys, or choose a policy that evicts. Locks can still be released.")};
    case WriteStop::Cause::FailedSnapshot:
        return {
            QObject::tr("Its last save of a snapshot failed, and it answers MISCONF."),
            QObject::tr(
                "Read its log, and check the space and permissions of its disk. It takes writes again once a BGSAVE has worked.")};
    case WriteStop::Cause::FailedAppendOnlyFile:
        return {QObject::tr("Its last save to the append-only file failed, and it answers MISCONF."),
                QObject::tr("Read its log, and check the space and permissions of its disk.")};
    case WriteStop::Cause::TooFewReplicas:
        break;
    }
    return {QObject::tr("It has too few replicas: %1 in step, and min-replicas-to-write is %2.")
                .arg(QString::number(stop.replicas),
                     stop.replicasNeeded ? QString::number(*stop.replicasNeeded) : QObject::tr("at least 1")),
            QObject::tr("Bring its replicas back, or lower min-replicas-to-write.")};
}

FindingText ofWriteStop(const NodeHealth& node) {
    const auto [cause, advice] = causeOf(node.stats->writeStop.value_or(WriteStop()), *node.stats);
    return {QObject::tr("%1 refuses writes, so no lock can be taken there. %2").arg(node.name, cause), advice};
}

FindingText ofCacheDown(const Finding::Outage& outage) {
    return {
        QObject::tr("The cache is down: %1").arg(displayText(outage.cause)),
        outage.deployment == Deployment::Sentinel
            ? QObject::tr(
                  "The Sentinels promote a replica by themselves, and Herdlock follows. If they do not, bring it back.")
            : QObject::tr(
                  "Bring it back, then warm its hot keys. Until then every request goes to the origin.")};
}

FindingText ofNodeDown(const Finding::Outage& outage) {
    return {
        QObject::tr("A node is down: %1").arg(displayText(outage.cause)),
        outage.deployment == Deployment::Cluster
            ? QObject::tr(
                  "If it has a replica, that takes over by itself. Otherwise bring it back: by default the whole cluster refuses requests until then.")
            : QObject::tr(
                  "Bring it back at the same address. Taking it off the list would move keys and locks.")};
}

QString adviceOnMisses() {
    return QObject::tr("The origin takes the misses: warm the hot keys.");
}

FindingText ofRestart(const NodeHealth& node) {
    return {QObject::tr("%1 restarted %2 ago, and has %3 where it had %L4.")
                .arg(node.name, displayText(node.stats->uptime.value_or(0s)),
                     displayKeyCount(node.stats->keys.value_or(0)))
                .arg(node.keysBeforeRestart.value_or(0)),
            adviceOnMisses()};
}

FindingText ofHitRates(const Finding::HitRates& rates) {
    const Figure& rate = figure(FigureId::HitRate);
    return {QObject::tr("The hit rate has fallen from %1 to %2.")
                .arg(rate.text(rates.before), rate.text(rates.now)),
            adviceOnMisses()};
}

FindingText ofWatched(const QStringList& keys) {
    if (keys.size() == 1) {
        return {QObject::tr("The watched key %1 is missing.").arg(keys.front()), QObject::tr("Regenerate it.")};
    }
    return {QObject::tr("%L1 watched keys are missing, among them %2.").arg(keys.size()).arg(keys.front()),
            QObject::tr("Warm them.")};
}

FindingText ofCliff(const Finding::Cliff& cliff, const QString& family) {
    return {QObject::tr("In %1, %2 like %3 expire together.")
                .arg(displayTtl(cliff.left), keyCountText(cliff.keys, cliff.isEstimate), family),
            QObject::tr("Warm them with jitter, so that they expire apart.")};
}

FindingText ofEvictions(const Finding::Evictions& evicted, bool isGoingOn) {
    const Millis span = std::max(std::chrono::round<std::chrono::seconds>(evicted.span), 1s);
    const QString amount = isGoingOn ? QObject::tr("Memory is full: %1 evicted in the last %2.")
                                           .arg(displayKeyCount(evicted.keys), displayText(span))
                                     : QObject::tr("Memory has been full: %1 evicted since the start.")
                                           .arg(displayKeyCount(evicted.keys));
    return {amount + " " +
                (evicted.sparesEternal ? QObject::tr("Any lock with an expiry can go that way.")
                                       : QObject::tr("Any lock can go that way.")),
            QObject::tr("Raise the memory limit, or shrink the largest key families.")};
}

FindingText ofShortLeases(const Finding::ShortLeases& leases) {
    const ShortLease& worst = leases.worst;
    QString sentence = QObject::tr("The lease of %1 ran out after about %2, but its value came only after %3.")
                           .arg(worst.lock, displayTtl(worst.lease), displayTtl(worst.took));
    if (leases.count > 1) {
        sentence += " " + QObject::tr("That has happened to %L1 locks.").arg(leases.count);
    }
    return {
        sentence,
        QObject::tr(
            "Unless its holder crashed, generations overlap: have the application renew the lease, or lengthen it to %1.")
            .arg(displayTtl(2 * worst.took))};
}

FindingText ofUnreadable(const Error& gap) {
    return {QObject::tr("Some locks cannot be seen. %1").arg(displayText(gap)),
            gap.code == ErrorCode::Forbidden
                ? QObject::tr("Watch the keys that matter, or type a lock's name on the Locks page.")
                : QObject::tr("Look again in a moment.")};
}

} // namespace

FindingText textOf(const Finding& finding) {
    const Finding::Facts& facts = finding.facts;
    switch (finding.code) {
    case Code::CacheDown:
        return ofCacheDown(std::get<Finding::Outage>(facts));
    case Code::NodeDown:
        return ofNodeDown(std::get<Finding::Outage>(facts));
    case Code::NodeRefuses:
        return {displayText(std::get<Error>(facts)), QObject::tr("Check the connection's settings.")};
    case Code::WritesRefused:
        return ofWriteStop(std::get<NodeHealth>(facts));
    case Code::KeysMisplaced:
        return {
            displayText(std::get<Error>(facts)),
            QObject::tr("Until the connection is corrected, locks are missed and every change is refused.")};
    case Code::StaleWithValueMissing:
    case Code::Stale:
    case Code::SlowWithValueMissing:
    case Code::OverdueWithoutExpiry:
    case Code::PossiblyAbandoned:
    case Code::WithoutExpiry:
        return textOfLocks(finding.code, std::get<LockReport>(facts), finding.names.size());
    case Code::LeaseRanOut:
        return ofShortLeases(std::get<Finding::ShortLeases>(facts));
    case Code::RestartedCold:
        return ofRestart(std::get<NodeHealth>(facts));
    case Code::HitRateFell:
        return ofHitRates(std::get<Finding::HitRates>(facts));
    case Code::WatchedKeyMissing:
        return ofWatched(finding.subjects);
    case Code::CliffAhead:
        return ofCliff(std::get<Finding::Cliff>(facts), finding.subjects.front());
    case Code::Evicting:
    case Code::HasEvicted:
        return ofEvictions(std::get<Finding::Evictions>(facts), finding.code == Code::Evicting);
    case Code::SpareDown:
        return {std::get<QString>(facts), QObject::tr("Bring it back before the next failure.")};
    case Code::LocksUnreadable:
        return ofUnreadable(std::get<Error>(facts));
    case Code::WatchedKeyUnreadable:
        return {QObject::tr("The watched key %1 cannot be checked. %2")
                    .arg(finding.subjects.front(), displayText(std::get<Error>(facts))),
                QObject::tr("Mend the cause, or stop watching the key.")};
    case Code::TooManyLocks:
        return {
            QObject::tr(
                "There are over %L1 locks, or millions of keys named like locks, and the rest were not looked at.")
                .arg(mostLocks),
            QObject::tr("Declare the families that are data, or narrow the connection with a prefix.")};
    case Code::BrokenFile:
        return {
            std::get<QString>(facts),
            QObject::tr(
                "Mend the file. Until then it is left out, and no lock that it may be meant for is stale.")};
    case Code::NoStatistics:
        return {
            QObject::tr(
                "The server's statistics are forbidden, so the hit rate, memory and evictions are unknown, and so is whether it takes writes."),
            std::get<QString>(facts)};
    case Code::NoTtls:
        return {QObject::tr("This server tells no TTLs, so keys cannot be refreshed early."),
                QObject::tr(
                    "That takes memcached 1.6, without SASL or a proxy. Locks are judged by watching them.")};
    case Code::Replica:
        break;
    }
    return {QObject::tr("This is a replica: it may lag behind, and every change is refused."),
            QObject::tr("To repair anything, connect to its primary.")};
}

} // namespace herdlock::ops
