#pragma once

#include "base/values/value_rows.h"

#include <string>
#include <string_view>

namespace herdlock::ops {

/// As much as could be made of some bytes, which may be only the start of a value.
struct Decoded {
    enum class End {
        Whole,
        Early, ///< The input ran out.
        Limit, ///< Of size or depth.
        Damaged,
        Unreadable, ///< It may be sound, but uses what the reader lacks.
    };

    std::string bytes{};
    End end = End::Whole;
    ValueRows rows{}; ///< Of a serialization.
};

/// zlib or gzip. Gives at most `limit` bytes.
Decoded unpackDeflate(std::string_view packed, std::size_t limit);
Decoded unpackZstd(std::string_view packed, std::size_t limit);
Decoded unpackLz4Frame(std::string_view packed, std::size_t limit);
/// A block does not mark its end, so the caller gives its `plainLength`.
Decoded unpackLz4Block(std::string_view packed, std::size_t plainLength, std::size_t limit);
/// LZF marks neither its start nor its end. Unless the bytes are `whole`, they may end inside an instruction.
Decoded unpackLzf(std::string_view packed, bool whole, std::size_t limit);
/// FastLZ at either level, with its `plainLength` too.
Decoded unpackFastLz(std::string_view packed, std::size_t plainLength, std::size_t limit);

} // namespace herdlock::ops
