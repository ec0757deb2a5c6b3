#include "diagnosis/locks/lock_snapshot.h"

namespace herdlock::ops {

QString notLookedAt(const QStringList& omissions) {
    return QObject::tr("The lock search leaves out %1.").arg(omissions.join("; "));
}

QStringList SweepCoverage::omissions(const Url& url) const {
    QStringList parts;
    if (unreadNamed > 0) {
        parts += QObject::tr("%1 of families that were only sampled").arg(displayKeyCount(unreadNamed));
    }
    if (!isDeep) {
        parts += QObject::tr("keys that are not named like locks");
    } else if (unreadFree > 0) {
        parts += QObject::tr("%1 with other names that were only sampled").arg(displayKeyCount(unreadFree));
    }
    if (isDeep) {
        parts += QObject::tr("locks with neither a known name nor a known kind of value");
    }
    if (!url.prefix.empty()) {
        parts += QObject::tr("keys outside the prefix %1").arg(displayText(url.prefix));
    }
    return parts;
}

} // namespace herdlock::ops
