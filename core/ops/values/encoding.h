#pragma once

#include "ops/display.h"

namespace herdlock::ops {

/// How a source's output becomes the value that the application reads.
enum class Encoding {
    Raw,  ///< The bytes as they are.
    Json, ///< Checked to be JSON, and flagged on memcached so that PHP decodes it.
};

Result<Encoding> encodingNamed(std::string_view name);
std::string_view nameOf(Encoding encoding);

/// Explicit `flags` win over the encoding's own.
Result<Value> encode(std::string output, Encoding encoding, std::optional<std::uint32_t> flags);

/// Says what is wrong with it.
Result<void> checkJson(std::string_view bytes);

} // namespace herdlock::ops
