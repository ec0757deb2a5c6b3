#include "base/values/unwrap.h"

#include "base/text/display.h"
#include "base/values/document_rows.h"
#include "base/values/format.h"
#include "base/values/php_flags.h"
#include "base/values/php_text.h"

#include <QtEndian>

namespace herdlock::ops {

namespace {

using Reader = Wrapping::Reader;

/// For the formats that have no signature: one counts if the bytes open as it, and give something that is
/// known.
std::optional<Wrapping> guessWrapping(const Value& value, bool whole) {
    const Format format = Format::of(value, whole);
    if (format.kind == Format::Kind::Named && format.name == "msgpack") {
        return Wrapping{"msgpack", Reader::MessagePack};
    }
    if (format.kind != Format::Kind::Unknown) {
        return std::nullopt;
    }
    if (const Decoded packed = describeDocument(Syntax::MessagePack, value.bytes);
        packed.end == Decoded::End::Unreadable && packed.rows.size() > 1 &&
        packed.rows.front().value.startsWith('{')) {
        return Wrapping{"msgpack", Reader::MessagePack};
    }
    for (const Wrapping& guess :
         {Wrapping{"LZ4", Reader::PhpRedisLz4}, {"LZ4", Reader::CountedLz4}, {"LZF", Reader::Lzf}}) {
        const Decoded opened = openLayer(guess.reader, value.bytes, whole);
        const bool isSound =
            opened.end != Decoded::End::Damaged && (opened.end != Decoded::End::Early || !whole);
        const auto inner =
            isSound ? Format::of(opened.bytes, opened.end == Decoded::End::Whole).kind : Format::Kind::Unknown;
        if (inner != Format::Kind::Unknown && inner != Format::Kind::Empty) {
            return guess;
        }
    }
    return std::nullopt;
}

Decoded openCounted(Reader reader, std::string_view bytes) {
    if (bytes.size() < sizeof(quint32)) {
        return {.end = Decoded::End::Early};
    }
    const std::size_t length = qFromLittleEndian<quint32>(bytes.data());
    const std::string_view packed = bytes.substr(sizeof(quint32));
    switch (reader) {
    case Reader::CountedDeflate:
        return unpackDeflate(packed, unwrapLimit);
    case Reader::CountedZstd:
        return unpackZstd(packed, unwrapLimit);
    case Reader::CountedFastLz:
        return unpackFastLz(packed, length, unwrapLimit);
    default:
        return unpackLz4Block(packed, length, unwrapLimit);
    }
}

} // namespace

Decoded openLayer(Reader reader, std::string_view bytes, bool whole) {
    switch (reader) {
    case Reader::None:
        return {.end = Decoded::End::Unreadable};
    case Reader::Php:
        return describePhp(bytes);
    case Reader::MessagePack:
        return describeDocument(Syntax::MessagePack, bytes);
    case Reader::Deflate:
        return unpackDeflate(bytes, unwrapLimit);
    case Reader::Zstd:
        return unpackZstd(bytes, unwrapLimit);
    case Reader::Lz4Frame:
        return unpackLz4Frame(bytes, unwrapLimit);
    case Reader::Lzf:
        return unpackLzf(bytes, whole, unwrapLimit);
    case Reader::PhpRedisLz4:
        return openCounted(reader, bytes.substr(std::min<std::size_t>(bytes.size(), 1)));
    default:
        return openCounted(reader, bytes);
    }
}

Unwrapped Unwrapped::of(Value value, bool whole) {
    // An archive can hold itself.
    constexpr qsizetype mostLayers = 4;
    Unwrapped inner{.end = whole ? Decoded::End::Whole : Decoded::End::Early};
    while (!inner.isLaidOut && inner.end != Decoded::End::Damaged) {
        const bool isAll = inner.end == Decoded::End::Whole;
        auto wrapping = Wrapping::of(value);
        wrapping = wrapping ? wrapping : guessWrapping(value, isAll);
        if (!wrapping) {
            break;
        }
        if (wrapping->reader == Wrapping::Reader::None || inner.opened.size() == mostLayers) {
            inner.unknown = wrapping->name;
            break;
        }
        Decoded layer = openLayer(wrapping->reader, value.bytes, isAll);
        if (layer.end != Decoded::End::Early) {
            inner.end = layer.end;
        } else if (inner.end == Decoded::End::Whole) {
            inner.end = Decoded::End::Damaged;
        }
        inner.opened += wrapping->name;
        inner.isLaidOut = wrapping->reader == Reader::Php || wrapping->reader == Reader::MessagePack;
        inner.rows = std::move(layer.rows);
        value = {std::move(layer.bytes), value.flags & php_flags::typeMask};
    }
    inner.bytes = std::move(value.bytes);
    return inner;
}

QString Unwrapped::account() const {
    QStringList sentences;
    if (end == Decoded::End::Damaged) {
        sentences += QObject::tr("This looks like %1, but is damaged: it is decoded up to the fault.")
                         .arg(opened.back());
    } else if (end == Decoded::End::Unreadable) {
        sentences += QObject::tr("This %1 is not decoded to its end: %2.")
                         .arg(opened.back(), isLaidOut ? QObject::tr("a map in it has names that are not text")
                                                       : QObject::tr("it would need too much memory"));
    } else if (end == Decoded::End::Early && !opened.isEmpty() && bytes.empty()) {
        sentences += QObject::tr("The start of this %1 is too little to unpack. Save it whole to do that.")
                         .arg(opened.back());
    } else if (!opened.isEmpty()) {
        sentences += QObject::tr("Decoded: %1.").arg(opened.join(QObject::tr(", then ")));
    }
    if (end == Decoded::End::Limit) {
        sentences += QObject::tr("It stops at %1, or 64 levels.").arg(displaySize(unwrapLimit));
    }
    if (unknown) {
        sentences += QObject::tr("%1 is not decoded.").arg(*unknown);
    }
    return sentences.join(' ');
}

} // namespace herdlock::ops
