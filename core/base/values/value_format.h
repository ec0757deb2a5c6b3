#pragma once

#include "herdlock/store/value.h"

#include <QString>

#include <optional>

namespace herdlock::ops {

inline constexpr const char* phpSerializeName = "PHP serialize";

/// The outermost format of a value that its reader will decode.
struct Wrapping {
    /// How to get inside. A counted one follows its plain length, in four little-endian bytes.
    enum class Reader {
        None,
        Php,
        MessagePack,
        Deflate,
        CountedDeflate,
        CountedFastLz,
        Zstd,
        CountedZstd,
        Lz4Frame,
        CountedLz4,
        PhpRedisLz4, ///< A checksum of one byte stands before the length.
        Lzf,
    };

    /// Judges by the flags and the first bytes.
    static std::optional<Wrapping> of(const Value& head);

    /// Whether the first few bytes unpack to something. Zstandard and LZ4 give nothing before a block is whole.
    [[nodiscard]] bool unpacksFromStart() const {
        return reader == Reader::Deflate || reader == Reader::CountedDeflate || reader == Reader::CountedFastLz;
    }

    QString name;
    Reader reader = Reader::None;
};

/// Names the wrapping and the flags of a value that has either.
std::optional<QString> wrappedFormat(const Value& head);

} // namespace herdlock::ops
