#include "base/text/json_values.h"

#include <QJsonDocument>

namespace herdlock::ops {

QJsonValue jsonOf(Ttl ttl) {
    return ttl ? QJsonValue(qint64{ttl->count()}) : QJsonValue();
}

QJsonValue jsonOf(const std::optional<QString>& text) {
    return text ? QJsonValue(*text) : QJsonValue();
}

QJsonValue jsonOf(std::optional<std::uint64_t> number) {
    return number ? QJsonValue(static_cast<qint64>(*number)) : QJsonValue();
}

QStringList textsIn(const QJsonValue& array) {
    return array.toVariant().toStringList();
}

WallTime timeIn(const QJsonValue& millis) {
    return WallTime(std::clamp<Millis>(Millis(millis.toInteger()), 0ms, std::chrono::years(8000)));
}

QByteArray jsonLine(const QJsonObject& object) {
    return QJsonDocument(object).toJson(QJsonDocument::Compact);
}

} // namespace herdlock::ops
