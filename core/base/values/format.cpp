#include "base/values/format.h"

#include "base/values/json.h"
#include "base/values/php_flags.h"
#include "base/values/unwrap.h"
#include "base/values/value_format.h"
#include "herdlock/store/text.h"

#include <QRegularExpression>

namespace herdlock::ops {
namespace {

using Kind = Format::Kind;

constexpr const char* xmlName = "XML";

/// A memcached client that finds none of these on a value reads it as it is.
std::uint32_t compressionFlagsOf(const Value& value, Wrapping::Reader reader) {
    constexpr std::uint32_t ofPython = 8;
    constexpr std::uint32_t ofRubyAndJava = 2;
    if (reader != Wrapping::Reader::Deflate) {
        return value.flags & php_flags::compressionMask;
    }
    return value.flags & ((value.flags & ofPython) != 0 ? ofPython : ofRubyAndJava);
}

/// A protobuf message of short strings and numbers can be printable throughout.
bool isProtobuf(std::string_view bytes) {
    constexpr unsigned wireType = 7;
    constexpr unsigned ofString = 2;
    std::size_t at = 0;
    while (bytes.starts_with('\n') && at + 1 < bytes.size()) {
        const unsigned type = static_cast<unsigned char>(bytes[at]) & wireType;
        if (type != 0 && type != ofString) {
            return false;
        }
        at += 2U + (type == ofString ? static_cast<unsigned char>(bytes[at + 1]) : 0U);
    }
    return at == bytes.size();
}

bool isText(std::string_view bytes, bool whole) {
    const auto isControl = [](unsigned char c) { return (c < '\t' || c > '\r') && c < ' ' && c != '\x1b'; };
    const auto isHigh = [](unsigned char c) { return c > 127; };
    if (std::ranges::any_of(bytes, isControl) || isProtobuf(bytes)) {
        return false;
    }
    // A start may end inside a character.
    for (int cut = 0; !whole && cut < 4 && isHigh(static_cast<unsigned char>(bytes.back())) &&
                      !QByteArrayView(bytes).isValidUtf8();
         ++cut) {
        bytes.remove_suffix(1);
    }
    // Serializers start with a marker. Text in Latin-1 or the like is mostly ASCII.
    return QByteArrayView(bytes).isValidUtf8() ||
           (!isHigh(static_cast<unsigned char>(bytes.front())) &&
            std::ranges::count_if(bytes, isHigh) * 4 <= std::ssize(bytes));
}

std::optional<Format> formatOfBinary(std::string_view bytes, bool whole) {
    for (const auto& [start, name] : {std::pair("\x89PNG", "PNG"),
                                      {"\xff\xd8\xff", "JPEG"},
                                      {"GIF87a", "GIF"},
                                      {"GIF89a", "GIF"},
                                      {"%PDF-", "PDF"}}) {
        if (bytes.starts_with(start)) {
            return Format{Kind::Media, name};
        }
    }
    if (bytes.starts_with("RIFF") && bytes.find("WEBP") == 8) {
        return Format{Kind::Media, "WebP"};
    }
    const auto first = static_cast<unsigned char>(bytes.front());
    const bool startsCollection = (first >= 0x80 && first <= 0x9f) || (first >= 0xdc && first <= 0xdf);
    return startsCollection && parsesAs(Syntax::MessagePack, bytes, whole)
               ? std::optional(Format{Kind::Named, "msgpack"})
               : std::nullopt;
}

std::optional<QString> nameInBase64(const QString& text, bool whole) {
    const std::string bytes = QByteArray::fromBase64(text.toLatin1()).toStdString();
    if (const auto wrapping = Wrapping::of(bytes)) {
        return wrapping->name;
    }
    const auto binary = formatOfBinary(bytes, whole);
    return binary && (whole || binary->kind == Kind::Media) ? std::optional(binary->name) : std::nullopt;
}

bool isJson(std::string_view bytes, bool whole) {
    const std::string_view text = trimmed(bytes);
    if (text.empty() || std::string_view("{[\"tfn").find(text.front()) == std::string_view::npos) {
        return false;
    }
    // Python writes these two, and reads them.
    const auto withoutNonNumbers = [&] {
        return QByteArrayView(bytes).toByteArray().replace("NaN", "0").replace("Infinity", "0").toStdString();
    };
    return parsesAs(Syntax::Json, bytes, whole) || parsesAs(Syntax::Json, withoutNonNumbers(), whole);
}

/// A source that was cut short still starts like its format.
bool isCutShort(const Wrapping& wrapping, std::string_view bytes) {
    bytes = trimmed(bytes);
    if (wrapping.reader == Wrapping::Reader::Php) {
        return !bytes.ends_with(bytes.front() == 'a' || bytes.front() == 'O' || bytes.front() == 'C' ? '}'
                                                                                                     : ';');
    }
    return wrapping.name.endsWith("pickle") && !bytes.ends_with('.');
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
                               ? nameInBase64(start, whole && start.size() == std::ssize(bytes))
                               : std::nullopt) {
        return {Kind::Named, QObject::tr("%1 around %2").arg("Base64", *inner)};
    }
    if (isJson(bytes, whole)) {
        return {Kind::Json, "JSON"};
    }
    if (bytes.starts_with("\xef\xbb\xbf") && isJson(bytes.substr(3), whole)) {
        return {Kind::Named, QObject::tr("JSON with a byte order mark")};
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
    static const QRegularExpression page(R"(<(!doctype html|html)\b)",
                                         QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression xml(R"(\A[^<]*<(\?xml|rss|feed|urlset|svg)\b)");
    if (start.contains(markup)) {
        const bool isWebPage = start.contains(page);
        return {.kind = Kind::Markup,
                .name = start.contains(xml) && !isWebPage ? xmlName : "HTML",
                .hasTags = true,
                .isWebPage = isWebPage};
    }
    if (const auto binary = formatOfBinary(sample, isAll)) {
        return *binary;
    }
    return isText(sample, isAll) ? formatOfText(bytes, whole, start)
                                 : Format{Kind::Unknown, QObject::tr("binary data of an unknown format")};
}

Format formatWithin(const Value& value, bool whole, int layersLeft) {
    const auto wrapping = Wrapping::of(value);
    if (wrapping && whole && !wrapping->unpacksFromStart() && isCutShort(*wrapping, value.bytes)) {
        return {Kind::Unknown, QObject::tr("%1 that is cut short").arg(wrapping->name), value.flags};
    }
    if (!wrapping || !wrapping->unpacksFromStart() || layersLeft == 0) {
        Format format = wrapping ? Format{Kind::Named, wrapping->name} : formatOfBytes(value.bytes, whole);
        format.flags = value.flags;
        return format;
    }
    const std::uint32_t compression = compressionFlagsOf(value, wrapping->reader);
    Decoded opened = openLayer(wrapping->reader, value.bytes, whole);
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
        return hasTypeFlags() ? fresh.kind == Kind::Integer : isNumber;
    case Kind::Decimal:
        return isNumber;
    case Kind::Json:
        return fresh.kind == Kind::Json || isNumber;
    case Kind::Markup:
        return fresh.hasTags && !(name == xmlName && fresh.isWebPage);
    case Kind::Named:
    case Kind::Media:
        return fresh.name == name;
    case Kind::Unknown:
        break;
    }
    return false;
}

} // namespace herdlock::ops
