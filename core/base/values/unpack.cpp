#include "base/values/unpack.h"

#define ZLIB_CONST
#include <lz4.h>
#include <lz4frame.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

extern "C" {
#include <lzf.h>
}

#include <algorithm>
#include <cerrno>
#include <memory>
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

/// For a decoder that has stopped without a fault.
Decoded::End endOf(bool isComplete, std::size_t size, std::size_t limit) {
    if (isComplete) {
        return Decoded::End::Whole;
    }
    return size >= limit ? Decoded::End::Limit : Decoded::End::Early;
}

} // namespace

Decoded unpackDeflate(std::string_view packed, std::size_t limit) {
    constexpr int eitherHeader = MAX_WBITS + 32;
    constexpr std::size_t step = std::size_t{256} * 1024;
    std::string plain;
    z_stream stream{};
    stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    int status = inflateInit2(&stream, eitherHeader);
    while (status == Z_OK && plain.size() < limit) {
        const std::size_t done = plain.size();
        plain.resize(std::min(done + step, limit));
        stream.next_out = reinterpret_cast<Bytef*>(plain.data() + done);
        stream.avail_out = static_cast<uInt>(plain.size() - done);
        status = inflate(&stream, Z_NO_FLUSH);
        plain.erase(plain.size() - stream.avail_out);
        // gzip files that are joined make one.
        if (status == Z_STREAM_END && packed.substr(packed.size() - stream.avail_in).starts_with("\x1f\x8b")) {
            status = inflateReset(&stream);
        }
    }
    inflateEnd(&stream);
    const bool isSound = status == Z_OK || status == Z_BUF_ERROR || status == Z_STREAM_END;
    const auto end = isSound ? endOf(status == Z_STREAM_END, plain.size(), limit) : Decoded::End::Damaged;
    return {std::move(plain), end};
}

Decoded unpackZstd(std::string_view packed, std::size_t limit) {
    // A frame may ask for a window of any size. This allows 8 MiB, which all levels up to 19 keep to.
    constexpr int largestWindowLog = 23;
    const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, largestWindowLog);
    std::string plain(limit, '\0');
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    ZSTD_outBuffer output{plain.data(), limit, 0};
    const std::size_t toCome = ZSTD_decompressStream(context.get(), &output, &input);
    plain.resize(output.pos);
    if (ZSTD_isError(toCome) != 0) {
        const bool isTooWide = ZSTD_getErrorCode(toCome) == ZSTD_error_frameParameter_windowTooLarge;
        return {std::move(plain), isTooWide ? Decoded::End::Unreadable : Decoded::End::Damaged};
    }
    return {std::move(plain), endOf(toCome == 0, output.pos, limit)};
}

Decoded unpackLz4Frame(std::string_view packed, std::size_t limit) {
    LZ4F_dctx* made = nullptr;
    LZ4F_createDecompressionContext(&made, LZ4F_VERSION);
    const std::unique_ptr<LZ4F_dctx, LZ4F_errorCode_t (*)(LZ4F_dctx*)> context(made,
                                                                               LZ4F_freeDecompressionContext);
    std::string plain(limit, '\0');
    std::size_t written = limit;
    std::size_t read = packed.size();
    const std::size_t toCome =
        LZ4F_decompress(context.get(), plain.data(), &written, packed.data(), &read, nullptr);
    plain.resize(written);
    return {std::move(plain),
            LZ4F_isError(toCome) != 0 ? Decoded::End::Damaged : endOf(toCome == 0, written, limit)};
}

Decoded unpackLz4Block(std::string_view packed, std::size_t plainLength, std::size_t limit) {
    std::string plain(std::min(plainLength, limit), '\0');
    const int room = static_cast<int>(plain.size());
    // The library takes a start that ends well among literal bytes, but not one that ends at or near an
    // instruction.
    constexpr int mostCut = 32;
    int written = -1;
    for (int size = static_cast<int>(packed.size());
         written < 0 && size > std::max(static_cast<int>(packed.size()) - mostCut, 0); --size) {
        const std::string_view start = packed.substr(0, static_cast<std::size_t>(size));
        written =
            LZ4_decompress_safe_partial(start.data(), plain.data(), static_cast<int>(start.size()), room, room);
    }
    plain.resize(static_cast<std::size_t>(std::max(written, 0)));
    const auto end =
        written < 0 ? Decoded::End::Damaged : endOf(plain.size() == plainLength, plain.size(), limit);
    return {std::move(plain), end};
}

Decoded unpackLzf(std::string_view packed, bool whole, std::size_t limit) {
    constexpr std::size_t longestInstruction = 33;
    constexpr std::size_t longestMatch = 264;
    // The library gives all or nothing. If it runs out of this room, it has filled the first `limit` bytes.
    std::string plain(limit + longestMatch, '\0');
    for (std::size_t cut = 0; cut < std::min(whole ? 1 : longestInstruction, packed.size()); ++cut) {
        const std::size_t written = lzf_decompress(packed.data(), static_cast<unsigned>(packed.size() - cut),
                                                   plain.data(), static_cast<unsigned>(plain.size()));
        if (written > 0 || errno == E2BIG) {
            plain.resize(written > 0 ? std::min(written, limit) : limit);
            const auto end = endOf(whole && plain.size() == written, plain.size(), limit);
            return {std::move(plain), end};
        }
    }
    return {.end = Decoded::End::Damaged};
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
