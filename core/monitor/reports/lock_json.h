#pragma once

#include "diagnosis/locks/lock_report.h"

#include <QJsonObject>

namespace herdlock::ops {

QJsonObject jsonOf(const LockReport& lock, const Masks& masks, ServerKind server);

} // namespace herdlock::ops
