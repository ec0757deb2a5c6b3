#pragma once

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
    };

    std::string bytes{};
    End end = End::Whole;
};

/// zlib or gzip. Gives at most `limit` bytes.
Decoded unpackDeflate(std::string_view packed, std::size_t limit);
/// FastLZ at either level. A block does not mark its end, so the caller gives its `plainLength`.
Decoded unpackFastLz(std::string_view packed, std::size_t plainLength, std::size_t limit);

} // namespace herdlock::ops
