#include "base/text/time_span.h"

#include "herdlock/store/text.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

QTime timeOfDayIn(const QString& text) {
    return QTime::fromString(text.trimmed(), text.count(':') == 1 ? "H:mm" : "H:mm:ss");
}

WallTime afterDays(WallTime time, int days) {
    return wallTimeOf(dateTimeOf(time).addDays(days).toMSecsSinceEpoch());
}

} // namespace

Result<WallTime> parseTime(const QString& text, WallTime now) {
    // Who types 0310 does not mean 310 seconds.
    static const QRegularExpression clockDigits(R"(\A\s*0\d+\s*\z)");
    if (const auto ago = parseDuration(text.trimmed().toStdString()); ago && !text.contains(clockDigits)) {
        return now - *ago;
    }
    if (const QTime time = timeOfDayIn(text); time.isValid()) {
        const WallTime today = wallTimeOf(QDateTime(dateTimeOf(now).date(), time).toMSecsSinceEpoch());
        return today <= now ? today : afterDays(today, -1);
    }
    if (const QDateTime time = QDateTime::fromString(text.trimmed().toUpper(), Qt::ISODateWithMs);
        time.isValid()) {
        return wallTimeOf(time.toMSecsSinceEpoch());
    }
    return failure(
        ErrorCode::InvalidArgument,
        QObject::tr(
            "%1 is not a time. Give a duration such as 8h, a time of day such as 03:10, or an ISO time such as 2026-03-01T03:10.")
            .arg(quote(text.toStdString()).c_str()));
}

Result<TimeSpan> TimeSpan::parse(const std::optional<QString>& since, const std::optional<QString>& until,
                                 WallTime now) {
    auto end = until ? parseTime(*until, now) : now;
    if (!end) {
        return failure(end);
    }
    auto start = since ? parseTime(*since, now) : *end - 24h;
    if (!start) {
        return failure(start);
    }
    // "From 03:00 until 04:00" can be asked at 03:30, and "from 03:00" of a day that is long past.
    if (*end < *start && until && timeOfDayIn(*until).isValid()) {
        end = afterDays(*end, 1);
    } else if (*end < *start && since && timeOfDayIn(*since).isValid()) {
        start = parseTime(*since, *end);
    }
    if (*end < *start) {
        return failure(ErrorCode::InvalidArgument, QObject::tr("The start, %1, comes after the end, %2.")
                                                       .arg(displayDateTime(*start), displayDateTime(*end)));
    }
    // The clock of a window that asks a watcher may be ahead.
    if (*start > now + 10min) {
        return failure(ErrorCode::InvalidArgument,
                       QObject::tr("The start, %1, is in the future.").arg(displayDateTime(*start)));
    }
    return TimeSpan{*start, *end};
}

QString isoText(WallTime time) {
    return dateTimeOf(time).toUTC().toString(Qt::ISODateWithMs);
}

QString displayDateTime(WallTime time) {
    return dateTimeOf(time).toString("yyyy-MM-dd HH:mm:ss");
}

QString displayText(const TimeSpan& span) {
    const bool isOneDay = dateTimeOf(span.from).date() == dateTimeOf(span.until).date();
    return QObject::tr("%1 to %2")
        .arg(displayDateTime(span.from),
             isOneDay ? displayTime(span.until, span.until) : displayDateTime(span.until));
}

} // namespace herdlock::ops
