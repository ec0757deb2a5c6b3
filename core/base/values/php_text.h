#pragma once

#include "base/values/unpack.h"

namespace herdlock::ops {

/// The output of PHP's serialize(), as rows and laid out for reading, with its strings escaped as keys are.
/// Classes are only named, and references are not followed. It stops at a depth of 64.
Decoded describePhp(std::string_view serialized);

} // namespace herdlock::ops
