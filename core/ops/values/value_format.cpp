#include "ops/values/value_format.h"

#include <QObject>
#include <QRegularExpression>

namespace herdlock::ops {
namespace {

std::optional<QString> signatureOf(std::string_view bytes) {
    struct Signature {
        QRegularExpression start;
        QString format;
    };
    const auto signature = [](const char* start, const char* format) {
        return Signature{QRegularExpression(QString(R"(\A(?:%1))").arg(start)), format};
    };
    static const std::vector<Signature> signatures{
        signature(R"(a:\d+:\{|[OCEs]:\d+:"|(?:[ibd]:[-+.\dEINFA]+|N);\z)", "PHP serialize"),
        signature(R"(\x00\x00\x00\x02)", "igbinary"),
        signature(R"(\x80[\x02-\x05]|\([dl]p\d\n)", "Python pickle"),
        signature(R"(\xac\xed\x00)", "Java serialization"),
        signature(R"(\x1f\x8b\x08)", "gzip"),
        // "x^" is also a zlib header, but can as well start a formula.
        signature(R"(x[\x01\x9c\xda]|x\^[ -~]*[\x00-\x08\x0e-\x1f\x7f-\xff])", "zlib"),
        signature(R"(\x28\xb5\x2f\xfd)", "Zstandard"),
        signature(R"(\x04\x22\x4d\x18)", "LZ4"),
        signature(R"(BZh\d1AY)", "bzip2"),
        signature(R"(\xfd7zXZ)", "xz"),
    };
    const QString start = QString::fromLatin1(QByteArrayView(bytes.substr(0, 64)));
    const auto found = std::ranges::find_if(
        signatures, [&](const Signature& each) { return each.start.match(start).hasMatch(); });
    return found == signatures.end() ? std::nullopt : std::optional(found->format);
}

} // namespace

std::optional<QString> wrappedFormat(const Value& head) {
    auto signature = signatureOf(head.bytes);
    if (head.flags == 0) {
        return signature;
    }
    const QString flags = QObject::tr("memcached flags %1").arg(head.flags);
    return signature ? *signature + ", " + flags : flags;
}

} // namespace herdlock::ops
