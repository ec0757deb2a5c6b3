#pragma once

#include "herdlock/store/store.h"

#include <QJsonValue>

namespace herdlock::ops {

/// Milliseconds, or null.
QJsonValue jsonOf(Ttl ttl);
QJsonValue jsonOf(const std::optional<QString>& text);
QJsonValue jsonOf(std::optional<std::uint64_t> number);

} // namespace herdlock::ops
