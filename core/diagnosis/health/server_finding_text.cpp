#include "diagnosis/health/server_finding_text.h"

#include "diagnosis/health/figures.h"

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
    return QObject::tr("Every miss now goes to the origin. Warm the hot keys.");
}

FindingText ofHitRates(const Finding::HitRates& rates) {
    const Figure& rate = figure(FigureId::HitRate);
    return {QObject::tr("The hit rate has fallen from %1 to %2.")
                .arg(rate.text(rates.before), rate.text(rates.now)),
            adviceOnMisses()};
}

QString adviceOnClients() {
    return QObject::tr(
        "Look for a client that opens connections and never closes them, or raise the limit: maxclients on Redis, -c on memcached.");
}

/// Says within what time the refusals came.
QString timeOf(const Refused& refused, const NodeHealth& node) {
    const WallTime now = node.events.last ? node.events.last->at : refused.until;
    return QObject::tr("between %1 and %2")
        .arg(displayTime(refused.from, now), displayTime(refused.until, now));
}

FindingText ofClients(const NodeHealth& node) {
    QStringList sentences;
    if (const auto& refused = node.events.refusedClients) {
        sentences += QObject::tr("%1 refused %L2 of the new connections %3.")
                         .arg(node.name)
                         .arg(refused->count)
                         .arg(timeOf(*refused, node));
    }
    if (const auto limit = node.stats->clientLimit) {
        sentences += QObject::tr("%1 has %L2 of its %L3 connections in use.")
                         .arg(sentences.isEmpty() ? node.name : QObject::tr("It"))
                         .arg(node.stats->clients.value_or(0))
                         .arg(*limit);
    }
    return {sentences.join(' '), adviceOnClients()};
}

FindingText ofRefusedItems(const NodeHealth& node) {
    const Refused refused = node.events.refusedWrites.value_or(Refused{});
    return {QObject::tr("%1 had no memory for %L2 of the writes %3, so a lock may not be taken there.")
                .arg(node.name)
                .arg(refused.count)
                .arg(timeOf(refused, node)),
            QObject::tr("Give it more memory with -m, or let it evict by starting it without -M.")};
}

FindingText ofMemory(const NodeHealth& node) {
    const NodeStats& stats = *node.stats;
    const std::uint64_t taken = stats.memoryTaken().value_or(0);
    const std::uint64_t limit = stats.memoryLimit.value_or(1);
    QStringList sentences{QObject::tr("%1 uses %2 of its %3 (%4%), and cannot evict.")
                              .arg(node.name, displaySize(taken), displaySize(limit),
                                   QString::number(((taken * 100) + (limit / 2)) / limit))};
    sentences += stats.evicts == Evicts::Nothing
                     ? QObject::tr("Its policy is %1.").arg(displayText(stats.evictionPolicy))
                     : QObject::tr("Its policy is %1, and hardly any key has an expiry.")
                           .arg(displayText(stats.evictionPolicy));
    if (const auto left = node.events.timeUntil(limit); taken < limit) {
        sentences += left ? QObject::tr("At this rate it is full in %1.").arg(displayTtl(left))
                          : QObject::tr("No growth was seen, so the time left is not known.");
    }
    return {
        sentences.join(' '),
        QObject::tr(
            "A full server refuses every write and every lock. Raise its memory limit, shrink the largest key families, or let it evict.")};
}

FindingText ofLoss(const Finding::Loss& loss, const QString& node) {
    const QString when = QObject::tr("between %1 and %2")
                             .arg(displayTime(loss.sum.from, loss.now), displayTime(loss.sum.until, loss.now));
    QString cause =
        QObject::tr("%1 lost most of its keys %2, and they neither expired nor were evicted.").arg(node, when);
    if (loss.sum.cause == KeyLoss::Cause::Restart) {
        cause = QObject::tr("%1 restarted %2 ago.").arg(node, displayText(loss.uptime.value_or(0s)));
    } else if (loss.sum.cause == KeyLoss::Cause::Flush) {
        cause = QObject::tr("%1 was flushed %2.").arg(node, when);
    }
    QStringList numbers;
    std::ranges::transform(loss.databases, std::back_inserter(numbers),
                           [](std::uint32_t each) { return QString::number(each); });
    QString holder = QObject::tr("It has");
    if (loss.sum.itemsStored) {
        holder = QObject::tr("It has at most");
    } else if (!numbers.isEmpty()) {
        holder = (numbers.size() == 1 ? QObject::tr("Database %1 has") : QObject::tr("Databases %1 have"))
                     .arg(numbers.join(", "));
    }
    return {QObject::tr("%1 %2 %3, down from %L4.")
                .arg(cause, holder, displayKeyCount(loss.sum.now))
                .arg(loss.sum.before),
            adviceOnMisses()};
}

FindingText ofSlowLog(const Finding::SlowLog& log, const QString& node) {
    constexpr qsizetype mostNamed = 3;
    auto slowestFirst = log.commands;
    std::ranges::stable_sort(slowestFirst, std::greater(), &SlowCommand::took);
    QStringList named;
    QStringList parts;
    Millis total{};
    for (const SlowCommand& command : slowestFirst) {
        total += command.took;
        if (const QString name = displayText(command); !named.contains(name) && named.size() < mostNamed) {
            named += name;
            parts += QString("%1 (%2)").arg(name, displayText(command.took));
        }
    }
    const QString count = log.commands.size() == 1 ? QObject::tr("one slow command")
                                                   : QObject::tr("%L1 slow commands").arg(log.commands.size());
    return {
        QObject::tr("%1 was held up for %2 in the last %3, by %4: %5.")
            .arg(node, displayText(total), displayText(SlowCommand::mattersFor), count, parts.join(", ")),
        QObject::tr(
            "Every other client waits meanwhile, and a lease can run out. Find the caller with SLOWLOG GET, and have it work in smaller steps.")};
}

FindingText ofRoundTrips(const NodeHealth& node) {
    const auto& stalls = node.events.stalls;
    return {
        QObject::tr(
            "%1 answered late %L2 times in the last minute: after up to %3, where its fastest answer took %4.")
            .arg(node.name)
            .arg(stalls.size())
            .arg(displayText(std::ranges::max(stalls, {}, &NodeEvents::Stall::took).took),
                 figure(FigureId::RoundTrip)
                     .text(std::chrono::duration<double>(node.events.fastestRoundTrip.value_or(0s)).count())),
        QObject::tr(
            "Check its machine for swapping and a busy processor, and check the network on the way to it.")};
}

FindingText ofLink(const PrimaryLink& link, const QString& node) {
    const QString primary = QString::fromStdString(link.primary);
    const QString silence = displayText(link.silence.value_or(0s));
    QString sentence =
        QObject::tr("The replica %1 has had no link to its primary %2 since its start.").arg(node, primary);
    if (link.isUp) {
        sentence = QObject::tr("The replica %1 has heard nothing from its primary %2 for %3.")
                       .arg(node, primary, silence);
    } else if (link.isSyncing) {
        sentence =
            QObject::tr("The replica %1 is still being sent the data of its primary %2.").arg(node, primary);
    } else if (link.silence) {
        sentence = QObject::tr("The link from the replica %1 to its primary %2 has been down for %3.")
                       .arg(node, primary, silence);
    }
    return {
        sentence,
        QObject::tr(
            "Its values and locks are out of date. Check the primary, the network between them and the replica's log.")};
}

QString adviceOnReplicas() {
    return QObject::tr(
        "A failover now would lose writes and locks. Check the replica, its log and the network between them.");
}

FindingText ofLag(const Replica& replica) {
    const QString name = QString::fromStdString(replica.name);
    return {replica.isOnline
                ? QObject::tr("The replica %1 lags: it is %2 behind, and last confirmed %3 ago.")
                      .arg(name, displaySize(replica.bytesBehind), displayText(replica.silence))
                : QObject::tr("The replica %1 is not in step yet: it is being sent all the data.").arg(name),
            adviceOnReplicas()};
}

FindingText ofEvictions(const Finding::Evictions& evicted, Code code) {
    const Millis span = std::max(std::chrono::round<std::chrono::seconds>(evicted.span), 1s);
    QStringList sentences{code == Code::HasEvicted
                              ? QObject::tr("Memory has been full: %1 evicted since the start.")
                                    .arg(displayKeyCount(evicted.keys))
                              : QObject::tr("Memory is full: %1 evicted in the last %2.")
                                    .arg(displayKeyCount(evicted.keys), displayText(span))};
    if (code == Code::EvictionSurge) {
        sentences += QObject::tr("Before that it was %L1 a minute.").arg(qRound64(evicted.usualPerSecond * 60));
    }
    sentences += evicted.sparesEternal ? QObject::tr("Any lock with an expiry can be evicted too.")
                                       : QObject::tr("Any lock can be evicted too.");
    return {
        sentences.join(' '),
        code == Code::EvictionSurge
            ? QObject::tr("Find the key family that has grown, or raise the memory limit.")
            : QObject::tr("That is normal for a cache. If its hit rate is too low, raise the memory limit.")};
}

FindingText ofLimit(const Finding& finding) {
    switch (finding.code) {
    case Code::NoHitCounts:
        return {
            QObject::tr(
                "This server does not count hits and misses, so its hit rate and its other rates are unknown."),
            std::get<QString>(finding.facts)};
    case Code::BillsCommands:
        return {
            QObject::tr(
                "This service charges for each command, so Herdlock reads it rarely, and makes no expiry forecast."),
            QObject::tr("A new lock can take five minutes to show in the window. Press F5 to look now.")};
    case Code::NoStatistics:
        return {
            QObject::tr(
                "The server's statistics are forbidden, so the hit rate, memory and evictions are unknown, and so is whether it takes writes."),
            std::get<QString>(finding.facts)};
    case Code::NoTtls:
        return {QObject::tr("This server reports no TTLs, so keys cannot be refreshed early."),
                QObject::tr(
                    "That needs memcached 1.6, without SASL or a proxy. Locks are judged by watching them.")};
    default:
        break;
    }
    return {QObject::tr("This is a replica: it may lag behind, and every change is refused."),
            QObject::tr("To repair anything, connect to its primary.")};
}

} // namespace

QString displayText(const SlowCommand& command) {
    return command.family.empty()
               ? displayText(command.name)
               : QObject::tr("%1 on %2").arg(displayText(command.name), displayText(command.family));
}

FindingText textOfServer(const Finding& finding) {
    const Finding::Facts& facts = finding.facts;
    const QString subject = finding.subjects.value(0);
    switch (finding.code) {
    case Code::CacheDown:
        return ofCacheDown(std::get<Finding::Outage>(facts));
    case Code::NodeDown:
        return ofNodeDown(std::get<Finding::Outage>(facts));
    case Code::NodeRefuses:
        return {displayText(std::get<Error>(facts)), QObject::tr("Check the connection's settings.")};
    case Code::BusyScript:
        return {
            QObject::tr("%1 is running a script that has not ended, and answers BUSY to every other request.")
                .arg(subject),
            QObject::tr(
                "Stop it with SCRIPT KILL, or a function with FUNCTION KILL. If it has written already, only SHUTDOWN NOSAVE stops it, and that loses what is not saved.")};
    case Code::NoConnectionLeft:
        return {QObject::tr("%1 has no connection left: it refused Herdlock's, as it does every new client's.")
                    .arg(subject),
                adviceOnClients()};
    case Code::ClientsRefused:
    case Code::ClientsNearLimit:
        return ofClients(std::get<NodeHealth>(facts));
    case Code::WritesRefused:
        return ofWriteStop(std::get<NodeHealth>(facts));
    case Code::NoMemoryForItems:
        return ofRefusedItems(std::get<NodeHealth>(facts));
    case Code::MemoryNearLimit:
        return ofMemory(std::get<NodeHealth>(facts));
    case Code::RestartedCold:
    case Code::Flushed:
    case Code::KeysRemoved:
        return ofLoss(std::get<Finding::Loss>(facts), subject);
    case Code::SlowCommands:
        return ofSlowLog(std::get<Finding::SlowLog>(facts), subject);
    case Code::SlowRoundTrips:
        return ofRoundTrips(std::get<NodeHealth>(facts));
    case Code::LinkDown:
    case Code::PrimarySilent:
        return ofLink(std::get<PrimaryLink>(facts), subject);
    case Code::ReplicaLags:
        return ofLag(std::get<Replica>(facts));
    case Code::ReplicaLost:
        return {QObject::tr("The replica %1 is no longer linked to %2. It was first missed %3 ago.")
                    .arg(subject, std::get<Finding::LostReplica>(facts).primary,
                         displaySeconds(std::get<Finding::LostReplica>(facts).missedFor)),
                adviceOnReplicas()};
    case Code::HitRateFell:
        return ofHitRates(std::get<Finding::HitRates>(facts));
    case Code::EvictionSurge:
    case Code::Evicting:
    case Code::HasEvicted:
        return ofEvictions(std::get<Finding::Evictions>(facts), finding.code);
    case Code::SpareDown:
        return {std::get<QString>(facts), QObject::tr("Bring it back before the next failure.")};
    default:
        return ofLimit(finding);
    }
}

} // namespace herdlock::ops
