#pragma once

#include "herdlock/store/clock.h"
#include "herdlock/store/store.h"

#include <QJsonObject>
#include <QStringList>

namespace herdlock::ops {

/// Milliseconds, or null.
QJsonValue jsonOf(Ttl ttl);
QJsonValue jsonOf(const std::optional<QString>& text);
QJsonValue jsonOf(std::optional<std::uint64_t> number);

/// The strings of an array.
QStringList textsIn(const QJsonValue& array);
/// Of milliseconds since 1970. It is kept within the years that sums of times can bear.
WallTime timeIn(const QJsonValue& millis);
/// On one line, without its end.
QByteArray jsonLine(const QJsonObject& object);

} // namespace herdlock::ops
