#include "ops/locks/lock_report.h"

#include "ops/display.h"

namespace herdlock::ops {

QString LockReport::holderText() const {
    const auto& convention = identity().convention;
    const QString unknown = QObject::tr("unknown");
    return identity().holder.value_or(
        convention == Convention::unknown() ? unknown : unknown + " (" + convention->name + ")");
}

QString LockReport::ageText(Millis later) const {
    if (!evidence.watched) {
        return QObject::tr("unknown");
    }
    const QString age = shown(std::chrono::floor<std::chrono::seconds>(evidence.age + later));
    return ageIsExact() ? age : "≥ " + age;
}

bool LockReport::isSameInstance(const LockReport& other) const {
    return name == other.name &&
           (identity().instance ? identity().instance == other.identity().instance : pin && pin == other.pin);
}

bool LockReport::isWorseThan(const LockReport& other) const {
    const auto rank = [](const LockReport& lock) {
        return std::tuple(lock.verdict(), !(lock.isProblem() && lock.judgement.blocking),
                          std::string_view(lock.name));
    };
    return rank(*this) < rank(other);
}

} // namespace herdlock::ops
