#include "base/values/unwrap.h"

#include "base/text/display.h"
#include "base/values/php_flags.h"
#include "base/values/php_text.h"

#include <QtEndian>

namespace herdlock::ops {

Decoded openLayer(Wrapping::Reader reader, std::string_view bytes) {
    if (reader == Wrapping::Reader::Php) {
        return describePhp(bytes);
    }
    if (reader == Wrapping::Reader::Deflate) {
        return unpackDeflate(bytes, unwrapLimit);
    }
    if (bytes.size() < sizeof(quint32)) {
        return {.end = Decoded::End::Early};
    }
    const std::string_view packed = bytes.substr(sizeof(quint32));
    return reader == Wrapping::Reader::CountedDeflate
               ? unpackDeflate(packed, unwrapLimit)
               : unpackFastLz(packed, qFromLittleEndian<quint32>(bytes.data()), unwrapLimit);
}

Unwrapped Unwrapped::of(Value value, bool whole) {
    // An archive can hold itself.
    constexpr qsizetype mostLayers = 4;
    Unwrapped inner{.end = whole ? Decoded::End::Whole : Decoded::End::Early};
    while (!inner.isLaidOut && inner.end != Decoded::End::Damaged) {
        const auto wrapping = Wrapping::of(value);
        if (!wrapping) {
            break;
        }
        if (wrapping->reader == Wrapping::Reader::None || inner.opened.size() == mostLayers) {
            inner.unknown = wrapping->name;
            break;
        }
        Decoded layer = openLayer(wrapping->reader, value.bytes);
        if (layer.end != Decoded::End::Early) {
            inner.end = layer.end;
        } else if (inner.end == Decoded::End::Whole) {
            inner.end = Decoded::End::Damaged;
        }
        inner.opened += wrapping->name;
        inner.isLaidOut = wrapping->reader == Wrapping::Reader::Php;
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
