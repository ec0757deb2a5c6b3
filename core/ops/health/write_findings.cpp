#include "ops/health/write_findings.h"

namespace herdlock::ops {
namespace {

struct CauseAndAdvice {
    QString cause;
    QString advice;
};

CauseAndAdvice explain(const WriteStop& stop, const NodeVitals& node) {
    switch (stop.cause) {
    case WriteStop::Cause::OutOfMemory:
        return {
            (node.evicts == Evicts::Nothing
                 ? QObject::tr(
                       "It is out of memory: it uses %1, its maxmemory is %2, and its policy is noeviction.")
                 : QObject::tr(
                       "It is out of memory: it uses %1, its maxmemory is %2, and its policy evicts only keys with an expiry, of which it has none."))
                .arg(shownSize(node.memory.value_or(0)), shownSize(node.memoryLimit.value_or(0))),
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

} // namespace

std::vector<Finding> findingsOfWriteStops(const std::vector<NodeHealth>& nodes) {
    std::vector<Finding> findings;
    for (const NodeHealth& node : nodes) {
        if (const auto stop = node.vitals ? node.vitals->writeStop : std::nullopt) {
            const auto [cause, advice] = explain(*stop, *node.vitals);
            findings.push_back(
                {Finding::Kind::NoWrites,
                 Finding::Severity::Critical,
                 QObject::tr("%1 refuses writes, so no lock can be taken there. %2").arg(node.name, cause),
                 advice,
                 {node.name}});
        }
    }
    return findings;
}

} // namespace herdlock::ops
