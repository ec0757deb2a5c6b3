#include "ops/values/encoding.h"

#include "herdlock/store/text.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace herdlock::ops {

Result<Encoding> encodingNamed(std::string_view name) {
    for (const Encoding encoding : {Encoding::Raw, Encoding::Json}) {
        if (lowerCase(name) == nameOf(encoding)) {
            return encoding;
        }
    }
    return failure(ErrorCode::InvalidArgument,
                   QObject::tr("'%1' is not an encoding: use raw or json.").arg(shown(name)));
}

std::string_view nameOf(Encoding encoding) {
    return encoding == Encoding::Json ? "json" : "raw";
}

Result<Value> encode(std::string output, Encoding encoding, std::optional<std::uint32_t> flags) {
    if (encoding == Encoding::Raw) {
        return Value(std::move(output), flags.value_or(0));
    }
    constexpr std::uint32_t phpJsonFlags = 6;
    return checkJson(output).map([&] { return Value(std::move(output), flags.value_or(phpJsonFlags)); });
}

Result<void> checkJson(std::string_view bytes) {
    // In brackets, because Qt reads no bare number or string.
    QJsonParseError error{};
    const auto document =
        QJsonDocument::fromJson(QByteArray("[").append(QByteArrayView(bytes)).append(']'), &error);
    if (document.array().size() != 1) {
        const QString cause =
            document.isNull() ? error.errorString() : QObject::tr("it must be exactly one value");
        return failure(ErrorCode::GeneratorFailed, QObject::tr("The output is not JSON: %1.").arg(cause));
    }
    return {};
}

} // namespace herdlock::ops
