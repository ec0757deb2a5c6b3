#pragma once

#include "base/text/display.h"

#include <array>

namespace herdlock::ops {

/// How a source's output becomes the value that the application reads.
enum class Encoding {
    Raw,  ///< The bytes as they are.
    Json, ///< Checked to be JSON, and flagged on memcached so that PHP decodes it.
    Php,  ///< JSON, turned into what PHP's serialize() would have written.
};

inline constexpr std::array allEncodings{Encoding::Raw, Encoding::Json, Encoding::Php};

Result<Encoding> encodingNamed(std::string_view name);
std::string_view nameOf(Encoding encoding);

/// Explicit `flags` win over the encoding's own.
Result<Value> encode(std::string output, Encoding encoding, std::optional<std::uint32_t> flags,
                     const Capabilities& server);

} // namespace herdlock::ops
