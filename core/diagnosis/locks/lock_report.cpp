#include "diagnosis/locks/lock_report.h"

#include "diagnosis/locks/reason_text.h"

namespace herdlock::ops {

QString LockFamily::countText() const {
    return (isEstimate ? QObject::tr("about %L1") : QString("%L1")).arg(locks);
}

QString LockReport::holderText() const {
    const QString unknown = QObject::tr("unknown");
    return identity().holder.value_or(isOnlyPossible() || !identity().isKnownByName
                                          ? unknown
                                          : unknown + " (" + identity().convention->name + ")");
}

QString LockReport::ageText(Millis later) const {
    QString age = displaySeconds(evidence.age() + later);
    if (ageIsExact()) {
        return age;
    }
    return evidence.hasGaps ? QObject::tr("seen %1").arg(age) : "≥ " + age;
}

QStringList LockReport::reasons() const {
    QStringList sentences;
    std::ranges::transform(judgement.reasons, std::back_inserter(sentences),
                           [this](Reason reason) { return textOf(reason, evidence); });
    return sentences;
}

bool LockReport::isSameInstance(const LockReport& other) const {
    const bool areFollowed = taking != 0 && other.taking != 0;
    return name == other.name &&
           (areFollowed ? taking == other.taking
                        : identity().instance && identity().instance == other.identity().instance);
}

bool LockReport::isWorseThan(const LockReport& other) const {
    const auto rank = [](const LockReport& lock) {
        return std::tuple(!lock.isProblem(), lock.isOnlyPossible(), lock.verdict(),
                          !(lock.isProblem() && lock.judgement.blocking), std::string_view(lock.name));
    };
    return rank(*this) < rank(other);
}

} // namespace herdlock::ops
