#pragma once

#include "base/text/display.h"

namespace herdlock::ops {

/// Says what is wrong with it, without quoting it.
Result<void> checkJson(std::string_view bytes);

enum class Syntax { Json, MessagePack };

/// Whether the bytes are one value, or unless they are `whole`, could be the start of one.
bool parsesAs(Syntax syntax, std::string_view bytes, bool whole);

/// What PHP's `serialize(json_decode($json, true))` stands for: objects become arrays, in their order.
Result<std::string> phpFromJson(std::string_view json);

/// In quotes. Fails for bytes that are not UTF-8.
std::optional<std::string> jsonString(std::string_view bytes);

} // namespace herdlock::ops
