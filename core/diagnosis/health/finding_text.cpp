#include "diagnosis/health/finding_text.h"

#include "diagnosis/health/lock_finding_text.h"
#include "diagnosis/health/server_finding_text.h"
#include "diagnosis/health/stampede_findings.h"
#include "diagnosis/locks/lock_snapshot.h"

namespace herdlock::ops {
namespace {

using Code = Finding::Code;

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
            "Unless its holder crashed, rebuilds overlap. Have the application renew the lease, or lengthen it to %1.")
            .arg(displayTtl(2 * worst.took))};
}

FindingText ofUnreadable(const Error& gap, bool isElsewhere) {
    const QString sentence = QObject::tr("Some locks cannot be seen. %1").arg(displayText(gap));
    if (gap.code == ErrorCode::Unreachable || gap.code == ErrorCode::ServerFault) {
        return {sentence, QObject::tr("Look again in a moment.")};
    }
    if (isElsewhere) {
        return {sentence, QObject::tr("To stay in one database, name it in the URL, as in redis://host/0.")};
    }
    return {sentence, gap.code == ErrorCode::Forbidden
                          ? QObject::tr("Watch the keys that matter, or type a lock's name on the Locks page.")
                          : QObject::tr("Fix the cause, and look again.")};
}

FindingText textOfCode(const Finding& finding) {
    const Finding::Facts& facts = finding.facts;
    switch (finding.code) {
    case Code::KeysMisplaced:
        return {displayText(std::get<Error>(facts)),
                QObject::tr("Until the connection is corrected, every change but a release is refused.")};
    case Code::UnknownHashing:
        return {
            displayText(std::get<Error>(facts)),
            QObject::tr(
                "Locks are read and released on whichever of these nodes holds them. Every other change is refused.")};
    case Code::StaleWithValueMissing:
    case Code::StaleWithWaiters:
    case Code::Stale:
    case Code::SlowWithValueMissing:
    case Code::OverdueWithoutExpiry:
    case Code::PossiblyAbandoned:
    case Code::WithoutExpiry:
        return textOfLocks(finding.code, std::get<LockReport>(facts), finding.names.size());
    case Code::Stampede:
    case Code::StampedeGoesOn:
        return textOfStampede(std::get<Finding::Stampedes>(facts));
    case Code::NoActivity:
        return {QObject::tr("A stampede may have been missed. %1").arg(std::get<QString>(facts)),
                QObject::tr("Everything else works. Locks are found by sweeps.")};
    case Code::LeaseRanOut:
        return ofShortLeases(std::get<Finding::ShortLeases>(facts));
    case Code::WatchedKeyMissing:
        return ofWatched(finding.subjects);
    case Code::CliffAhead:
        return ofCliff(std::get<Finding::Cliff>(facts), finding.subjects.front());
    case Code::LocksUnreadable:
        return ofUnreadable(std::get<Error>(facts), finding.database.has_value());
    case Code::WatchedKeyUnreadable:
        return {QObject::tr("The watched key %1 cannot be checked. %2")
                    .arg(finding.subjects.front(), displayText(std::get<Error>(facts))),
                QObject::tr("Fix the cause, or stop watching the key.")};
    case Code::TooManyLocks:
        return {
            QObject::tr(
                "There are over %L1 locks, or millions of keys named like locks, and the rest were not looked at.")
                .arg(mostLocks),
            QObject::tr("Declare the families that are data, or narrow the connection with a prefix.")};
    case Code::BrokenFile:
        return {std::get<QString>(facts),
                QObject::tr(
                    "Fix the file. Until then it is left out, and no lock that it may be meant for is stale.")};
    case Code::NotRecorded:
        return {QObject::tr("The history of this cache cannot be saved. %1.")
                    .arg(displayText(std::get<Error>(facts))),
                QObject::tr(
                    "Make room on that disk or, if the file is damaged, move it away. Monitoring goes on.")};
    case Code::NotRemembered:
        return {QObject::tr("A flush or a restart between two runs will not be noticed. %1.")
                    .arg(displayText(std::get<Error>(facts))),
                QObject::tr("Let this user write to Herdlock's data folder.")};
    default:
        return textOfServer(finding);
    }
}

} // namespace

FindingText textOf(const Finding& finding) {
    FindingText text = textOfCode(finding);
    if (const auto database = finding.database) {
        text.sentence = QObject::tr("Database %1: %2").arg(QString::number(*database), text.sentence);
    }
    if (const auto lastSeen = finding.lastSeen) {
        text.sentence = QObject::tr("Until %1: %2").arg(displayTime(*lastSeen, *lastSeen), text.sentence);
    }
    return text;
}

} // namespace herdlock::ops
