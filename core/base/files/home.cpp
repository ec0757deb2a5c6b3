#include "base/files/home.h"

#include "base/files/permissions.h"

#include <QStandardPaths>

namespace herdlock::ops {

Home Home::standard() {
    Home home{QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/herdlock",
              QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/herdlock"};
    restrictToOwner(home.config);
    restrictToOwner(home.data);
    return home;
}

} // namespace herdlock::ops
