#include "base/files/home.h"

#include "base/files/permissions.h"

#include <QCryptographicHash>
#include <QStandardPaths>

namespace herdlock::ops {

Home Home::standard() {
    Home home{QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/herdlock",
              QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/herdlock"};
    restrictToOwner(home.config);
    restrictToOwner(home.data);
    return home;
}

QString fileNameFor(const QString& name) {
    return QCryptographicHash::hash(name.toUtf8(), QCryptographicHash::Sha256).toHex().left(24);
}

} // namespace herdlock::ops
