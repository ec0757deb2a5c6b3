#pragma once

#include "herdlock/store/clock.h"
#include "herdlock/store/store.h"

#include <QDateTime>
#include <QObject>
#include <QString>

/// Where the library's bytes and messages meet Qt's strings.
namespace herdlock::ops {

/// Bytes as people see and type them: see escapeKey().
QString displayText(std::string_view bytes);
std::string parseKey(const QString& text);
/// The `\xNN` of each of its bytes.
QString escapeOf(QChar character);

/// In local time.
QDateTime dateTimeOf(WallTime time);

/// Rounded for reading at a glance: "48 s", "14 min", "3 h 5 min".
QString displayText(Millis duration);
QString displayTtl(Ttl ttl);
/// Rounded down to whole seconds, for a time that has passed.
QString displaySeconds(Millis duration);
/// In local time: "03:10:05", with the date unless it is that of `now`.
QString displayTime(WallTime time, WallTime now);
/// For a TTL that the server does not tell.
QString unknownTtl();
/// To the second within the last hour, so that it is seen to run.
QString displayCountdown(Ttl ttl);
QString displaySize(std::uint64_t bytes);
/// "1 key", "5,000 keys"
QString displayKeyCount(std::size_t count);
QString displayText(const Error& error);

/// With or without its sign.
Result<double> parsePercent(const QString& text);

using herdlock::failure;
tl::unexpected<Error> failure(ErrorCode code, const QString& message);

} // namespace herdlock::ops
