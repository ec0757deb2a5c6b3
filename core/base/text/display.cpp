#include "base/text/display.h"

#include "herdlock/store/text.h"

#include <QLocale>

namespace herdlock::ops {

QString displayText(std::string_view bytes) {
    return QString::fromStdString(escapeKey(bytes));
}

std::string parseKey(const QString& text) {
    return unescapeKey(text.toStdString());
}

QString escapeOf(QChar character) {
    return "\\x" + QString(QString(character).toUtf8().toHex(' ')).replace(" ", "\\x");
}

QDateTime dateTimeOf(WallTime time) {
    return QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count());
}

QString displayText(Millis duration) {
    if (duration > 0ms && duration < 1s) {
        return QObject::tr("%1 ms").arg(duration.count());
    }
    if (duration < 2min) {
        return QObject::tr("%1 s").arg(std::max(duration, 0ms) / 1s);
    }
    if (duration < 2h) {
        return QObject::tr("%1 min").arg(duration / 1min);
    }
    if (duration < 48h) {
        const auto minutes = duration % 1h / 1min;
        return minutes == 0 ? QObject::tr("%1 h").arg(duration / 1h)
                            : QObject::tr("%1 h %2 min").arg(duration / 1h).arg(minutes);
    }
    return QObject::tr("%1 days").arg(duration / 24h);
}

QString displayTtl(Ttl ttl) {
    return ttl ? displayText(std::chrono::ceil<std::chrono::seconds>(*ttl)) : QObject::tr("no expiry");
}

QString displaySeconds(Millis duration) {
    return displayText(std::chrono::floor<std::chrono::seconds>(duration));
}

QString displayTime(WallTime time, WallTime now) {
    const QDateTime local = dateTimeOf(time);
    return local.toString(local.date() == dateTimeOf(now).date() ? "HH:mm:ss" : "yyyy-MM-dd HH:mm");
}

QString unknownTtl() {
    return QObject::tr("unknown");
}

QString displayCountdown(Ttl ttl) {
    const auto left = std::chrono::ceil<std::chrono::seconds>(ttl.value_or(0ms));
    if (left < 2min || left >= 1h) {
        return displayTtl(ttl);
    }
    return QObject::tr("%1 min %2 s").arg(left / 1min).arg(left % 1min / 1s, 2, 10, QChar('0'));
}

QString displaySize(std::uint64_t bytes) {
    return bytes == 1 ? QObject::tr("1 byte") : QLocale().formattedDataSize(static_cast<qint64>(bytes), 1);
}

QString displayKeyCount(std::size_t count) {
    return count == 1 ? QObject::tr("1 key") : QObject::tr("%L1 keys").arg(count);
}

QString displayText(const Error& error) {
    return QString::fromStdString(error.message);
}

Result<double> parsePercent(const QString& text) {
    bool valid = false;
    const double percent = text.chopped(text.endsWith('%') ? 1 : 0).toDouble(&valid);
    return valid ? Result<double>(percent)
                 : failure(ErrorCode::InvalidArgument,
                           QObject::tr("%1 is not a percentage.").arg(quote(text.toStdString()).c_str()));
}

tl::unexpected<Error> failure(ErrorCode code, const QString& message) {
    return herdlock::failure(code, message.toStdString());
}

} // namespace herdlock::ops
