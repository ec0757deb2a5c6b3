#pragma once

#include "herdlock/store/value.h"

#include <QString>

#include <optional>

namespace herdlock::ops {

inline constexpr const char* phpSerializeName = "PHP serialize";

/// The outermost format of a value that its reader will decode.
struct Wrapping {
    /// How to get inside. The last two follow the length that php-memcached puts first.
    enum class Reader { None, Php, Deflate, CountedDeflate, CountedFastLz };

    /// Judges by the flags and the first bytes.
    static std::optional<Wrapping> of(const Value& head);

    [[nodiscard]] bool isCompression() const { return reader != Reader::None && reader != Reader::Php; }

    QString name;
    Reader reader = Reader::None;
};

/// Names the wrapping and the flags of a value that has either.
std::optional<QString> wrappedFormat(const Value& head);

} // namespace herdlock::ops
