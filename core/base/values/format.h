#pragma once

#include "herdlock/store/value.h"

#include <QString>

namespace herdlock::ops {

/// Enough of a value to tell its format by.
inline constexpr std::size_t formatSampleLength = 4096;

/// What a value's reader expects of it, as far as its bytes and flags tell.
struct Format {
    enum class Kind {
        Empty,
        Text,
        Integer,
        Decimal,
        Json,
        Markup,
        Named, ///< A serialization or a compression that is known by its signature.
        Media,
        Unknown,
    };

    /// Unless it is `whole`, the value is only a start.
    static Format of(const Value& value, bool whole);

    [[nodiscard]] bool isText() const {
        return kind != Kind::Named && kind != Kind::Media && kind != Kind::Unknown;
    }
    /// Any text would do in its place.
    [[nodiscard]] bool isPlainText() const { return kind == Kind::Empty || kind == Kind::Text; }
    /// The memcached clients of PHP, Python and Ruby use the low bits for numbers, booleans and serializers.
    [[nodiscard]] bool hasTypeFlags() const { return (flags & 7U) != 0; }
    /// Whether the reader of this value can be expected to read `fresh`.
    [[nodiscard]] bool admits(const Format& fresh) const;

    Kind kind = Kind::Unknown;
    QString name{};          ///< Such as "JSON", or "gzip around Python pickle".
    std::uint32_t flags = 0; ///< Without those that only say that this very value is compressed.
    bool hasTags = false;
    bool isWebPage = false;
};

} // namespace herdlock::ops
