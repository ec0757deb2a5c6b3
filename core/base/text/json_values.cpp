#include "base/text/json_values.h"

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

} // namespace herdlock::ops
