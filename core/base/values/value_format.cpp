#include "base/values/value_format.h"

#include "base/values/php_flags.h"

#include <QObject>
#include <QRegularExpression>

namespace herdlock::ops {
namespace {

using Reader = Wrapping::Reader;

std::optional<Wrapping> signatureOf(std::string_view bytes) {
    struct Signature {
        QRegularExpression start;
        Wrapping wrapping;
    };
    const auto signature = [](const char* start, const char* format, Reader reader = Reader::None) {
        return Signature{QRegularExpression(QString(R"(\A(?:%1))").arg(start)), {format, reader}};
    };
    static const std::vector<Signature> signatures{
        signature(R"(a:\d+:\{|[OCEs]:\d+:"|(?:[ibd]:[-+.\deEINFA]+|N);\z)", phpSerializeName, Reader::Php),
        signature(R"(\x00\x00\x00\x02)", "igbinary"),
        signature(
            R"(\x80[\x02-\x05]|\([dl]p\d\n|[}\]]q[\x00\x01]|ccopy_?reg\n|[SV][^\n]*\np\d\n\.\z|[FIL][-\d.]+L?\n\.\z)",
            "Python pickle"),
        signature(R"(!(?:\x80[\x02-\x05]|\([dl]p\d\n))", "Flask-Caching pickle"),
        signature(R"(\{"ct": ?[\d.]+, ?"v": ?\d+\}\|)", "dogpile.cache"),
        signature(R"(\x04\x08)", "Ruby Marshal"),
        signature(R"(\x00\x04\x08|\x01x[\x01\x5e\x9c\xda]|\x00\x11)", "Rails cache entry"),
        signature(R"(---(?: !|\n))", "YAML"),
        signature(R"(\xac\xed\x00)", "Java serialization"),
        signature(R"(\x1f\x8b\x08)", "gzip", Reader::Deflate),
        // "x^" is also a zlib header, but can as well start a formula.
        signature(R"(x[\x01\x9c\xda]|x\^[ -~]*[\x00-\x08\x0e-\x1f\x7f-\xff])", "zlib", Reader::Deflate),
        signature(R"(\x28\xb5\x2f\xfd)", "Zstandard", Reader::Zstd),
        signature(R"(\x04\x22\x4d\x18)", "LZ4", Reader::Lz4Frame),
        signature(R"(BZh\d1AY)", "bzip2"),
        signature(R"(\xfd7zXZ)", "xz"),
    };
    const QString start = QString::fromLatin1(QByteArrayView(bytes.substr(0, 64)));
    const auto found = std::ranges::find_if(
        signatures, [&](const Signature& each) { return each.start.match(start).hasMatch(); });
    return found == signatures.end() ? std::nullopt : std::optional(found->wrapping);
}

} // namespace

std::optional<Wrapping> Wrapping::of(const Value& head) {
    switch (head.flags & php_flags::compressionMask) {
    case php_flags::zlib:
        return Wrapping{"zlib", Reader::CountedDeflate};
    case php_flags::fastLz:
        return Wrapping{"FastLZ", Reader::CountedFastLz};
    case php_flags::zstd:
        return Wrapping{"Zstandard", Reader::CountedZstd};
    default:
        return head.flags == php_flags::msgpack ? Wrapping{"msgpack", Reader::MessagePack}
                                                : signatureOf(head.bytes);
    }
}

std::optional<QString> wrappedFormat(const Value& head) {
    QStringList parts;
    if (const auto wrapping = Wrapping::of(head)) {
        parts += wrapping->name;
    }
    if (head.flags != 0) {
        parts += QObject::tr("memcached flags %1").arg(head.flags);
    }
    return parts.isEmpty() ? std::nullopt : std::optional(parts.join(", "));
}

} // namespace herdlock::ops
