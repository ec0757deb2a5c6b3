#include "ops/files/home.h"

#include <QStandardPaths>

namespace herdlock::ops {

Home Home::standard() {
    return {QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/herdlock",
            QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/herdlock"};
}

} // namespace herdlock::ops
