#include "base/values/unpack.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <utility>

namespace herdlock::ops {
namespace {

/// A block is a series of literal runs, and of matches that repeat earlier output.
class FastLzReader {
public:
    explicit FastLzReader(std::string_view packed) : m_rest(packed) {}

    /// False if the block makes no sense. Stops at `wanted` bytes, or where the input does.
    bool read(std::string& out, std::size_t wanted) {
        // The first instruction is always a run, so its top bits are free to give the level.
        const std::size_t first = next();
        const std::size_t level = (first >> 5U) + 1;
        if (level > 2) {
            return false;
        }
        for (std::size_t code = first & 31U; !m_ranOut && out.size() < wanted; code = next()) {
            if (code < 32) {
                const std::string_view run = m_rest.substr(0, code + 1);
                out += run.substr(0, wanted - out.size());
                m_rest.remove_prefix(run.size());
                continue;
            }
            const std::size_t length = matchLength(code, level);
            const std::size_t distance = matchDistance(code, level);
            if (m_ranOut || distance > out.size()) {
                return m_ranOut;
            }
            // Byte by byte, because a match may overlap what it produces.
            for (const std::size_t end = std::min(out.size() + length, wanted); out.size() < end;) {
                out += out[out.size() - distance];
            }
        }
        return true;
    }

private:
    std::size_t next() {
        m_ranOut = m_rest.empty();
        return m_ranOut ? 0 : static_cast<unsigned char>(std::exchange(m_rest, m_rest.substr(1)).front());
    }

    std::size_t matchLength(std::size_t code, std::size_t level) {
        std::size_t length = (code >> 5U) + 2;
        for (bool more = length == 9; more;) {
            const std::size_t extra = next();
            length += extra;
            more = level == 2 && extra == 255;
        }
        return length;
    }

    std::size_t matchDistance(std::size_t code, std::size_t level) {
        constexpr std::size_t farMarker = 8191;
        std::size_t offset = ((code & 31U) << 8U) + next();
        if (level == 2 && offset == farMarker) {
            offset += next() << 8U;
            offset += next();
        }
        return offset + 1;
    }

    std::string_view m_rest;
    bool m_ranOut = false;
};

} // namespace

Decoded unpackDeflate(std::string_view packed, std::size_t limit) {
    constexpr int eitherHeader = MAX_WBITS + 32;
    std::string plain(limit, '\0');
    z_stream stream{};
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(plain.data());
    stream.avail_out = static_cast<uInt>(limit);
    const int status = inflateInit2(&stream, eitherHeader) == Z_OK ? inflate(&stream, Z_FINISH) : Z_MEM_ERROR;
    inflateEnd(&stream);
    plain.resize(limit - stream.avail_out);
    if (status != Z_BUF_ERROR) {
        return {std::move(plain), status == Z_STREAM_END ? Decoded::End::Whole : Decoded::End::Damaged};
    }
    return {std::move(plain), stream.avail_out == 0 ? Decoded::End::Limit : Decoded::End::Early};
}

Decoded unpackFastLz(std::string_view packed, std::size_t plainLength, std::size_t limit) {
    Decoded decoded;
    if (!FastLzReader(packed).read(decoded.bytes, std::min(plainLength, limit))) {
        decoded.end = Decoded::End::Damaged;
    } else if (decoded.bytes.size() < plainLength) {
        decoded.end = decoded.bytes.size() == limit ? Decoded::End::Limit : Decoded::End::Early;
    }
    return decoded;
}

} // namespace herdlock::ops
