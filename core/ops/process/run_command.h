#pragma once

#include "ops/process/process_group.h"

#include <stop_token>

namespace herdlock::ops {

inline constexpr std::size_t largestCommandOutput = std::size_t{128} << 20U;

/// Runs a program without a shell, and gives its standard output if it exits with 0. Everything that it
/// started ends with it. In an error, the first line is the cause, and any others are the program's own words.
Result<std::string> runCommand(const Arguments& arguments, const Arguments& environment, Millis timeout,
                               const std::stop_token& stop);

} // namespace herdlock::ops
