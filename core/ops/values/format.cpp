#include "ops/values/format.h"

#include "herdlock/store/text.h"
#include "ops/values/json.h"
#include "ops/values/php_flags.h"
#include "ops/values/unwrap.h"
#include "ops/values/value_format.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

using Kind = Format::Kind;

/// A memcached client that finds none of these on a value reads it as it is.
std::uint32_t compressionFlagsOf(const Value& value, Wrapping::Reader reader) {
    constexpr std::uint32_t ofPython = 8;
    constexpr std::uint32_t ofRubyAndJava = 2;
    if (reader != Wrapping::Reader::Deflate) {
        return value.flags & php_flags::compressionMask;
    }
    return value.flags & ((value.flags & ofPython) != 0 ? ofPython : ofRubyAndJava);
}

bool isText(std::string_view bytes, bool whole) {
    const auto isControl = [](unsigned char c) { return (c < '\t' || c > '\r') && c < ' ' && c != '\x1b'; };
    // A protobuf message of one string can be printable throughout.
    const bool isProtobuf =
        bytes.size() > 2 && bytes[0] == '\n' && static_cast<unsigned char>(bytes[1]) + 2U == bytes.size();
    // A start may end inside a character.
    for (int cut = 0; !whole && cut < 4 && !bytes.empty() && static_cast<unsigned char>(bytes.back()) > 127 &&
                      !QByteArrayView(bytes).isValidUtf8();
         ++cut) {
        bytes.remove_suffix(1);
    }
    return !isProtobuf && std::ranges::none_of(bytes, isControl) && QByteArrayView(bytes).isValidUtf8();
}

std::optional<QString> binaryNameOf(std::string_view bytes, bool whole) {
    for (const auto& [start, name] :
         {std::pair("\x89PNG", "PNG"), {"\xff\xd8\xff", "JPEG"}, {"GIF89a", "GIF"}, {"%PDF-", "PDF"}}) {
        if (bytes.starts_with(start)) {
            return name;
        }
    }
    const auto first = static_cast<unsigned char>(bytes.front());
    const bool startsCollection = (first >= 0x80 && first <= 0x9f) || (first >= 0xdc && first <= 0xdf);
    return startsCollection && parsesAs(Syntax::MessagePack, bytes, whole) ? std::optional<QString>("msgpack")
                                                                           : std::nullopt;
}

Format formatOfText(std::string_view bytes, bool whole, const QString& start) {
    static const QRegularExpression integer(R"(\A\s*[-+]?\d{1,20}\s*\z)");
    static const QRegularExpression decimal(R"(\A\s*[-+]?\d*\.\d+([eE][-+]?\d+)?\s*\z)");
    static const QRegularExpression base64(R"(\A[A-Za-z0-9+/]{12,}+={0,2}\s*\z)");
    static const QRegularExpression tag(R"(<[A-Za-z/][^<>]*+>)");
    if (start.contains(integer) || start.contains(decimal)) {
        return {start.contains('.') ? Kind::Decimal : Kind::Integer, QObject::tr("a number")};
    }
    if (const auto inner = start.contains(base64)
                               ? Wrapping::of(QByteArray::fromBase64(start.toLatin1()).toStdString())
                               : std::nullopt) {
        return {Kind::Named, QObject::tr("%1 around %2").arg("Base64", inner->name)};
    }
    const bool mayBeJson = std::string_view("{[\"tfn").find(trimmed(bytes).front()) != std::string_view::npos;
    if (mayBeJson && parsesAs(Syntax::Json, bytes, whole)) {
        return {Kind::Json, "JSON"};
    }
    return {.kind = Kind::Text, .name = QObject::tr("plain text"), .hasTags = start.contains(tag)};
}

Format formatOfBytes(std::string_view bytes, bool whole) {
    if (trimmed(bytes).empty()) {
        return {Kind::Empty, QObject::tr("empty")};
    }
    const std::string_view sample = bytes.substr(0, formatSampleLength);
    const bool isAll = whole && sample.size() == bytes.size();
    const QString start = QString::fromLatin1(QByteArrayView(sample));
    // In any character set.
    static const QRegularExpression markup(R"(\A(\xef\xbb\xbf)?\s*<[A-Za-z!?][^\x00-\x08]*\z)");
    if (start.contains(markup)) {
        return {.kind = Kind::Markup, .name = QObject::tr("HTML or XML"), .hasTags = true};
    }
    if (const auto name = binaryNameOf(sample, isAll)) {
        return {Kind::Named, *name};
    }
    return isText(sample, isAll) ? formatOfText(bytes, whole, start)
                                 : Format{Kind::Unknown, QObject::tr("binary data of an unknown format")};
}

Format formatWithin(const Value& value, bool whole, int layersLeft) {
    const auto wrapping = Wrapping::of(value);
    if (!wrapping || !wrapping->isCompression() || layersLeft == 0) {
        Format format = wrapping ? Format{Kind::Named, wrapping->name} : formatOfBytes(value.bytes, whole);
        format.flags = value.flags;
        return format;
    }
    const std::uint32_t compression = compressionFlagsOf(value, wrapping->reader);
    Decoded opened = openLayer(wrapping->reader, value.bytes);
    const bool isLost =
        opened.end == Decoded::End::Damaged || (opened.bytes.empty() && opened.end != Decoded::End::Whole);
    Format format = isLost ? Format{Kind::Unknown, QObject::tr("damaged data"), value.flags & ~compression}
                           : formatWithin({std::move(opened.bytes), value.flags & ~compression},
                                          opened.end == Decoded::End::Whole, layersLeft - 1);
    if (compression == 0) {
        const QString inner =
            format.isPlainText() || format.kind == Kind::Markup ? QObject::tr("text") : format.name;
        format.kind = format.kind == Kind::Unknown ? Kind::Unknown : Kind::Named;
        format.name = QObject::tr("%1 around %2").arg(wrapping->name, inner);
    }
    return format;
}

} // namespace

Format Format::of(const Value& value, bool whole) {
    // An archive can hold itself.
    constexpr int mostLayers = 3;
    return formatWithin(value, whole, mostLayers);
}

bool Format::admits(const Format& fresh) const {
    const bool isNumber = fresh.kind == Kind::Integer || fresh.kind == Kind::Decimal;
    switch (kind) {
    case Kind::Empty:
        // With flags it may be PHP's false.
        return fresh.isText() && (flags != php_flags::boolean || fresh.kind == Kind::Empty);
    case Kind::Text:
        return fresh.isText();
    case Kind::Integer:
        // Flags tell a client to read a whole number.
        return flags == 0 ? isNumber : fresh.kind == Kind::Integer;
    case Kind::Decimal:
        return isNumber;
    case Kind::Json:
        return fresh.kind == Kind::Json || isNumber;
    case Kind::Markup:
        return fresh.hasTags;
    case Kind::Named:
        return fresh.name == name;
    case Kind::Unknown:
        break;
    }
    return false;
}

} // namespace herdlock::ops
