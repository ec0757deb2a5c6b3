#pragma once

#include "base/values/json.h"
#include "base/values/unpack.h"

namespace herdlock::ops {

/// The members of JSON or msgpack, as far as the bytes go, as rows and as indented text. It stops at a depth of
/// deepestValue.
Decoded describeDocument(Syntax syntax, std::string_view bytes);

} // namespace herdlock::ops
