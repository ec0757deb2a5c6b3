#include "diagnosis/health/stampede_findings.h"

namespace herdlock::ops {
namespace {

QString shortTimeText(Millis time) {
    return time < 100ms || time >= 10s
               ? displayText(std::max(time, 1ms))
               : QObject::tr("%L1 s").arg(std::chrono::duration<double>(time).count(), 0, 'f', 1);
}

} // namespace

std::vector<Finding> findingsOfStampedes(const ActivitySnapshot& activity, std::uint32_t ownDatabase,
                                         Instant now) {
    constexpr std::size_t mostFindings = 5;
    std::vector<Stampede> recent;
    std::ranges::copy_if(activity.stampedes, std::back_inserter(recent), [&](const Stampede& each) {
        return now - each.burst.lastWrite <= Stampede::reportedFor;
    });
    std::ranges::stable_partition(recent, &Stampede::isCritical);
    std::vector<Finding> findings;
    for (const Stampede& stampede : std::span(recent).first(std::min(recent.size(), mostFindings))) {
        const std::size_t others = findings.size() + 1 == mostFindings ? recent.size() - mostFindings : 0;
        Finding& finding = findings.emplace_back(
            Finding::of(stampede.isCritical() ? Finding::Code::StampedeGoesOn : Finding::Code::Stampede,
                        Finding::Stampedes{stampede, others}, {stampede.title}));
        finding.names = {stampede.key};
        if (stampede.database != ownDatabase) {
            finding.database = stampede.database;
            finding.id += "@" + QString::number(stampede.database);
        }
    }
    return findings;
}

FindingText textOfStampede(const Finding::Stampedes& stampedes) {
    const Stampede& stampede = stampedes.named;
    const Burst& burst = stampede.burst;
    QStringList sentences{
        (burst.wasSeenMissing
             ? QObject::tr("%1 was missing for %2 and then rebuilt at least %3 times.")
             : QObject::tr("%1 expired or was changed, and %2 later was rebuilt at least %3 times."))
            .arg(stampede.title, shortTimeText(burst.missingFor()), QString("%L1").arg(burst.writes))};
    if (burst.misses) {
        sentences += QObject::tr("It was missed %L1 times meanwhile.").arg(*burst.misses);
    }
    sentences += burst.hadLock ? QObject::tr("Its lock was taken, but did not keep the others out.")
                               : QObject::tr("No lock was seen.");
    if (burst.length() >= Stampede::lastingFrom) {
        sentences += QObject::tr("The rebuilds went on for %1.").arg(displayText(burst.length()));
    }
    if (stampede.count > 1) {
        sentences += QObject::tr("This key has had %L1 such stampedes.").arg(stampede.count);
    }
    if (stampedes.others > 0) {
        sentences += QObject::tr("Other keys with a stampede: %L1.").arg(stampedes.others);
    }
    return {sentences.join(' '),
            QObject::tr(
                "Keep it warm with a recipe for now. Then have the application lock it or refresh it early.")};
}

} // namespace herdlock::ops
