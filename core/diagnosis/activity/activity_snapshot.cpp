#include "diagnosis/activity/activity_snapshot.h"

namespace herdlock::ops {

FamilyActivity::Protection FamilyActivity::protection() const {
    if (duplicateRebuilds > 0 || unprotected > locked + early) {
        return Protection::Neither;
    }
    if (locked + early == 0) {
        return Protection::NotSeen;
    }
    return early > locked ? Protection::RefreshedEarly : Protection::Locked;
}

double ActivitySnapshot::wastedPerHour(const FamilyActivity& family) const {
    return static_cast<double>(family.duplicateRebuilds) *
           (std::chrono::duration<double>(1h) / std::max<Millis>(heardFor, 1s));
}

QString titleOf(KeyMark::Kind kind) {
    switch (kind) {
    case KeyMark::Kind::Changed:
        return QObject::tr("Changed");
    case KeyMark::Kind::Gone:
        return QObject::tr("Expired or removed");
    case KeyMark::Kind::Missed:
        return QObject::tr("Missed");
    case KeyMark::Kind::Written:
        return QObject::tr("Written");
    case KeyMark::Kind::LockTaken:
        return QObject::tr("Lock taken");
    case KeyMark::Kind::LockRewritten:
        return QObject::tr("Lock renewed or retaken");
    case KeyMark::Kind::LockReleased:
        break;
    }
    return QObject::tr("Lock ended");
}

QString titleOf(FamilyActivity::Protection protection) {
    switch (protection) {
    case FamilyActivity::Protection::Locked:
        return QObject::tr("By a lock");
    case FamilyActivity::Protection::RefreshedEarly:
        return QObject::tr("Refreshed early");
    case FamilyActivity::Protection::Neither:
        return QObject::tr("Unprotected");
    case FamilyActivity::Protection::NotSeen:
        break;
    }
    return QObject::tr("No rebuild seen");
}

} // namespace herdlock::ops
